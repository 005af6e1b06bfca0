//! From a number to at most eight significant digits, as PRINT and STR$ give them.
//!
//! A ZX81 scales the number to a whole one of eight to ten digits. The Spectrum and TS2068 take the whole part and the
//! fraction separately. The two can differ in the last digit.

use super::float::{self, ALL_WHOLE, BIAS};
use super::{Arithmetic, Fault, Number, small};

const SIGNIFICANT: usize = 8;
const LOG10_2: Number = Number(0x7F_1A20_9A85);

/// This is the most bits of a whole part that the Spectrum turns into digits without scaling it down.
const WIDEST_WHOLE: u8 = 27;

/// The value `0.digits` times ten to the power of `point`.
struct Decimal {
    digits: Vec<u8>,
    point: i32,
}

impl Arithmetic {
    /// Gives the digits that PRINT shows.
    pub fn print(self, n: Number) -> String {
        let (sign, magnitude) = if n.is_negative() { ("-", self.abs(n)) } else { ("", n) };
        let text = match self {
            _ if self.is_zero(n) => None,
            Self::Zx81 => self.digits_by_scaling(magnitude).ok().map(|decimal| decimal.lay_out(13)),
            Self::Zx48 | Self::Ts2068 => self.digits_by_parts(magnitude).ok().map(|decimal| decimal.lay_out(8)),
        };
        // Scaling is always towards the middle of the range, so only zero has no digits.
        [sign, text.as_deref().unwrap_or("0")].concat()
    }

    /// Says whether printing leaves the number's whole part, a zero, on the calculator stack, so that `"2"+STR$ .5`
    /// loses its "2".
    pub fn print_leaves_zero(self, n: Number) -> bool {
        self == Self::Zx48 && !n.is_zero() && self.truncate(self.abs(n)).is_zero()
    }

    fn digits_by_scaling(self, n: Number) -> Result<Decimal, Fault> {
        // The number is taken to lie midway between two powers of two.
        let log2 = self.subtract(self.whole(n.exponent().into()), self.add(self.whole(BIAS.into()), Number::HALF)?)?;
        let power = SIGNIFICANT as i8 - self.log10_of_power_of_two(log2)?;
        let scaled = self.add(self.times_power_of_ten(n, power)?, Number::HALF)?;
        Ok(Decimal::new(whole_part(scaled), -i32::from(power)).rounded(0))
    }

    fn digits_by_parts(self, n: Number) -> Result<Decimal, Fault> {
        let (mut whole, mut fraction) = self.split(n)?;
        let mut power = 0;
        while whole.exponent() > BIAS + WIDEST_WHOLE {
            let surplus = self.log10_of_power_of_two(self.whole((whole.exponent() - BIAS).into()))? - 7;
            (whole, fraction) = self.split(self.times_power_of_ten(whole, -surplus)?)?;
            power += i32::from(surplus);
        }
        // -65536 as a small integer comes here with a magnitude of zero, and ends as -1E-38.
        if whole_part(whole) == 0 {
            let log2 = self.subtract(self.whole(fraction.exponent().into()), self.whole((BIAS - 2).into()))?;
            let zeros = self.log10_of_power_of_two(log2)?.abs();
            (whole, fraction) = self.split(self.times_power_of_ten(fraction, zeros)?)?;
            power -= i32::from(zeros);
        }
        let places = BIAS.wrapping_sub(fraction.exponent());
        let fraction = float::shift_right(float::mantissa(fraction) as i64, places.into());
        Ok(Decimal::new(whole_part(whole), power).rounded(fraction as u32))
    }

    /// Gives the whole part and the fraction.
    fn split(self, n: Number) -> Result<(Number, Number), Fault> {
        let whole = self.int(n)?;
        Ok((whole, self.subtract(n, whole)?))
    }

    /// The result is rounded down.
    fn log10_of_power_of_two(self, power: Number) -> Result<i8, Fault> {
        let (magnitude, negative) = self.round(self.int(self.multiply(power, LOG10_2)?)?).ok_or(Fault::TooBig)?;
        Ok(if negative { -(magnitude as i8) } else { magnitude as i8 })
    }
}

/// Gives the whole part of a number below 2^32.
fn whole_part(n: Number) -> u64 {
    match n.exponent() {
        0 => small::magnitude(n).into(),
        exponent => float::mantissa(n) >> ALL_WHOLE.saturating_sub(exponent).min(32),
    }
}

impl Decimal {
    /// Makes `whole` times ten to the `power`.
    fn new(whole: u64, power: i32) -> Self {
        let digits = if whole == 0 { Vec::new() } else { whole.to_string().into_bytes() };
        Self { point: power + digits.len() as i32, digits }
    }

    /// Goes on with the digits of a binary `fraction`, rounds to eight, and drops the zeros at the end.
    fn rounded(mut self, mut fraction: u32) -> Self {
        while self.digits.len() <= SIGNIFICANT {
            let tenfold = u64::from(fraction) * 10;
            self.digits.push(b'0' + (tenfold >> 32) as u8);
            fraction = tenfold as u32;
        }
        let carry = self.digits[SIGNIFICANT] >= b'5';
        let spent = if carry { b'9' } else { b'0' };
        match self.digits[..SIGNIFICANT].iter().rposition(|&digit| digit != spent) {
            Some(last) => {
                self.digits.truncate(last + 1);
                self.digits[last] += u8::from(carry);
                self
            }
            // Eight zeros are mistaken for eight nines that have carried.
            None => Self { digits: vec![b'1'], point: self.point + 1 },
        }
    }

    /// An exponent is used beyond `widest` whole digits, or four zeros after the point.
    fn lay_out(&self, widest: i32) -> String {
        match self.point {
            0 => format!("0{}", self.with_point_after(0)),
            point @ -4..0 => format!(".{}{}", "0".repeat(-point as usize), self.text()),
            point if (1..=widest).contains(&point) => self.with_point_after(point as usize),
            point => format!("{}E{:+}", self.with_point_after(1), point - 1),
        }
    }

    fn with_point_after(&self, places: usize) -> String {
        let mut text = format!("{:0<places$}", self.text());
        if text.len() > places {
            text.insert(places, '.');
        }
        text
    }

    fn text(&self) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(&self.digits)
    }
}

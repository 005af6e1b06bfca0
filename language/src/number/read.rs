//! From decimal digits to a number. Each digit is added in with rounding, so `.5` is a little less than a half.

use super::{Arithmetic, Fault, Number};

const TEN_MILLION: Number = Number(0x98_1896_8000);

impl Arithmetic {
    /// Gives the value of a literal such as `12`, `.5` or `1.5E-3`. Whatever follows the literal is ignored.
    pub fn read(self, mut ascii: &[u8]) -> Result<Number, Fault> {
        let text = &mut ascii;
        let mut value = self.read_whole(text)?;
        if take(text, b".") {
            let mut place = self.whole(1);
            while let Some(digit) = take_digit(text) {
                place = self.divide(place, self.whole(10))?;
                value = self.add(value, self.multiply(self.whole(digit), place)?)?;
            }
        }
        if !take(text, b"Ee") {
            return Ok(value);
        }
        let negative = !take(text, b"+") && take(text, b"-");
        let power = self.round(self.read_whole(text)?).map_or(u16::MAX, |(power, _)| power);
        // A ZX81 takes any exponent, but by 127 all is zero or too big. The others refuse even 0E64.
        let power = i8::try_from(power).unwrap_or(i8::MAX);
        self.times_power_of_ten(value, if negative { -power } else { power })
    }

    fn read_whole(self, text: &mut &[u8]) -> Result<Number, Fault> {
        let mut value = Number::ZERO;
        while let Some(digit) = take_digit(text) {
            value = self.add(self.whole(digit), self.multiply(value, self.whole(10))?)?;
        }
        Ok(value)
    }

    /// Scales by a power of ten in the ROM's own steps, each of which is rounded.
    pub fn times_power_of_ten(self, mut n: Number, power: i8) -> Result<Number, Fault> {
        let scale = |n, factor| if power < 0 { self.divide(n, factor) } else { self.multiply(n, factor) };
        let places = power.unsigned_abs();
        let mut factor = self.whole(10);
        if self == Self::Zx81 {
            n = (0..places / 7).try_fold(n, |n, _| scale(n, TEN_MILLION))?;
            return (0..places % 7).try_fold(n, |n, _| scale(n, factor));
        }
        for bit in 0..u8::BITS - places.leading_zeros() {
            if bit > 0 {
                factor = self.multiply(factor, factor)?;
            }
            if places >> bit & 1 != 0 {
                n = scale(n, factor)?;
            }
        }
        Ok(n)
    }
}

/// Steps over the next character if it is one of `any`.
fn take(text: &mut &[u8], any: &[u8]) -> bool {
    text.first().is_some_and(|next| any.contains(next)) && text.split_off_first().is_some()
}

fn take_digit(text: &mut &[u8]) -> Option<u16> {
    let digit = char::from(*text.first()?).to_digit(10)?;
    *text = &text[1..];
    Some(digit as u16)
}

//! The functions. EXP, LN, SIN and ATN each bring their argument into a short range and sum a Chebyshev series there;
//! the others, and powers, are made from those four.

use super::float::{self, BIAS};
use super::{Arithmetic, Fault, Number};

const PI: Number = Number(0x82_490F_DAA2);
const TURNS_PER_RADIAN: Number = Number(0x7E_22F9_836E);
const LN_2: Number = Number(0x80_3172_17F8);
const LOG2_E: Number = Number(0x81_38AA_3B29);
const FOUR_FIFTHS: Number = Number(0x80_4CCC_CCCD);
const TWO_AND_A_HALF: Number = Number(0x82_2000_0000);

/// This series gives 2^w, for w from 0 to 1. Each series has its highest term first.
pub(super) const EXP_SERIES: [Number; 8] = [
    Number(0x63_3600_0000),
    Number(0x68_6566_0000),
    Number(0x6D_7865_4000),
    Number(0x72_6032_C900),
    Number(0x77_21F7_AF24),
    Number(0x7B_2FB0_B014),
    Number(0x7E_7EBB_9458),
    Number(0x81_3A7E_F8CF),
];

/// This series gives LN (1+d) / d, for d from -0.2 to 0.6.
pub(super) const LN_SERIES: [Number; 12] = [
    Number(0x61_AC00_0000),
    Number(0x64_0900_0000),
    Number(0x66_DAA5_0000),
    Number(0x69_30C5_0000),
    Number(0x6C_90AA_0000),
    Number(0x6E_706F_6100),
    Number(0x71_CBDA_9600),
    Number(0x74_319F_B400),
    Number(0x77_A0FE_5CFC),
    Number(0x7A_1B43_CA36),
    Number(0x7D_A79C_7E5E),
    Number(0x80_6E23_8093),
];

/// This series gives the sine of w right angles, over w, for w from -1 to 1.
pub(super) const SIN_SERIES: [Number; 6] = [
    Number(0x64_E600_0000),
    Number(0x6C_1F0B_0000),
    Number(0x73_8F38_EE00),
    Number(0x79_1563_BB23),
    Number(0x7E_920D_CDED),
    Number(0x81_235D_1BEA),
];

/// This series gives ATN w / w, for w from -1 to 1.
pub(super) const ATN_SERIES: [Number; 12] = [
    Number(0x60_B200_0000),
    Number(0x63_0E00_0000),
    Number(0x65_E48D_0000),
    Number(0x68_39BC_0000),
    Number(0x6B_98FD_0000),
    Number(0x6E_0036_7500),
    Number(0x70_DBE8_B400),
    Number(0x73_42C4_0000),
    Number(0x76_B509_36BE),
    Number(0x79_3673_1B5D),
    Number(0x7C_D8DE_63BE),
    Number(0x80_61A1_B30C),
];

impl Arithmetic {
    /// Gives PI.
    pub fn pi(self) -> Number {
        PI
    }

    /// Sums a Chebyshev series at `x` by Clenshaw's recurrence.
    pub fn series(self, x: Number, coefficients: &[Number]) -> Result<Number, Fault> {
        let twice_x = self.double(x)?;
        let [mut latest, mut previous, mut oldest] = [Number::ZERO; 3];
        for &coefficient in coefficients {
            let next = self.add(self.subtract(self.multiply(latest, twice_x)?, previous)?, coefficient)?;
            [latest, previous, oldest] = [next, latest, previous];
        }
        self.subtract(latest, oldest)
    }

    /// Gives EXP.
    pub fn exp(self, n: Number) -> Result<Number, Fault> {
        let power_of_two = self.multiply(self.restack(n), LOG2_E)?;
        let whole = self.int(power_of_two)?;
        let fraction = self.subtract(power_of_two, whole)?;
        let scaled = self.own_series(self.less_one(self.double(fraction)?)?, &EXP_SERIES)?;
        let places = self.round(whole).and_then(|(places, _)| u8::try_from(places).ok());
        if whole.is_negative() {
            let exponent = places.map_or(0, |places| scaled.exponent().saturating_sub(places));
            Ok(if exponent == 0 { Number::ZERO } else { scaled.with_exponent(exponent) })
        } else {
            let exponent = places.and_then(|places| scaled.exponent().checked_add(places));
            Ok(scaled.with_exponent(exponent.ok_or(Fault::TooBig)?))
        }
    }

    /// Gives LN, which needs a positive number.
    pub fn ln(self, n: Number) -> Result<Number, Fault> {
        let n = self.restack(n);
        if !self.is_positive(n) {
            return Err(Fault::InvalidArgument);
        }
        let above_four_fifths = n.with_exponent(BIAS).0 > FOUR_FIFTHS.0;
        let exponent = if above_four_fifths { BIAS } else { BIAS + 1 };
        let power_of_two = self.subtract(self.whole(n.exponent().into()), self.whole(exponent.into()))?;
        let excess = self.subtract(self.subtract(n.with_exponent(exponent), Number::HALF)?, Number::HALF)?;
        let x = self.subtract(self.multiply(excess, TWO_AND_A_HALF)?, Number::HALF)?;
        self.add(self.multiply(power_of_two, LN_2)?, self.multiply(excess, self.own_series(x, &LN_SERIES)?)?)
    }

    /// Raises `base` to a power. It goes by way of LN, so a negative `base` is invalid whatever the power.
    pub fn power(self, base: Number, power: Number) -> Result<Number, Fault> {
        if !self.is_zero(base) {
            self.exp(self.multiply(power, self.ln(base)?)?)
        } else if self.is_zero(power) {
            Ok(self.whole(1))
        } else if power.is_negative() {
            Err(Fault::TooBig)
        } else {
            Ok(Number::ZERO)
        }
    }

    /// Gives SQR, as the power of a half.
    pub fn sqr(self, n: Number) -> Result<Number, Fault> {
        if self.is_zero(n) { Ok(n) } else { self.power(n, Number::HALF) }
    }

    /// Gives the angle from -1 to 1 right angles that has the same sine, and whether the cosine is negative.
    pub fn reduce_angle(self, radians: Number) -> Result<(Number, bool), Fault> {
        let turns = self.multiply(self.restack(radians), TURNS_PER_RADIAN)?;
        let part_turn = self.subtract(turns, self.int(self.add(turns, Number::HALF)?)?)?;
        let angle = self.double(self.double(part_turn)?)?;
        let excess = self.less_one(self.abs(angle))?;
        if !self.is_positive(excess) {
            return Ok((angle, false));
        }
        let reflected = self.less_one(excess)?;
        Ok((if angle.is_negative() { reflected } else { self.negate(reflected) }, true))
    }

    /// Gives SIN of an angle in radians.
    pub fn sin(self, n: Number) -> Result<Number, Fault> {
        self.odd_series(self.reduce_angle(n)?.0, &SIN_SERIES)
    }

    /// Gives COS of an angle in radians.
    pub fn cos(self, n: Number) -> Result<Number, Fault> {
        let (angle, negative) = self.reduce_angle(n)?;
        let complement = self.less_one(self.abs(angle))?;
        self.odd_series(if negative { complement } else { self.negate(complement) }, &SIN_SERIES)
    }

    /// Gives TAN of an angle in radians.
    pub fn tan(self, n: Number) -> Result<Number, Fault> {
        self.divide(self.sin(n)?, self.cos(n)?)
    }

    /// Gives ATN, in radians.
    pub fn atn(self, n: Number) -> Result<Number, Fault> {
        let n = self.restack(n);
        let (start, tangent) = if n.exponent() <= BIAS {
            (Number::ZERO, n)
        } else {
            let tangent = self.divide(self.negate(self.whole(1)), n)?;
            (if tangent.is_negative() { Number::HALF_PI } else { self.negate(Number::HALF_PI) }, tangent)
        };
        self.add(start, self.odd_series(tangent, &ATN_SERIES)?)
    }

    /// Gives ASN, which is found from the tangent of half the angle.
    pub fn asn(self, n: Number) -> Result<Number, Fault> {
        let cosine = self.sqr(self.negate(self.less_one(self.multiply(n, n)?)?))?;
        self.double(self.atn(self.divide(n, self.add(cosine, self.whole(1))?)?)?)
    }

    /// Gives ACS, in radians.
    pub fn acs(self, n: Number) -> Result<Number, Fault> {
        Ok(self.negate(self.subtract(self.asn(n)?, Number::HALF_PI)?))
    }

    fn own_series(self, x: Number, coefficients: &[Number]) -> Result<Number, Fault> {
        float::series(x, coefficients).map_or_else(|| self.series(x, coefficients), Ok)
    }

    /// Gives `w` times a series in its square.
    fn odd_series(self, w: Number, coefficients: &[Number]) -> Result<Number, Fault> {
        let x = self.less_one(self.double(self.multiply(w, w)?)?)?;
        self.multiply(w, self.own_series(x, coefficients)?)
    }

    fn double(self, n: Number) -> Result<Number, Fault> {
        self.add(n, n)
    }

    fn less_one(self, n: Number) -> Result<Number, Fault> {
        self.subtract(n, self.whole(1))
    }
}

//! Results recorded from the ROMs, and the short cuts against the full operators.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::functions::{ATN_SERIES, EXP_SERIES, LN_SERIES, SIN_SERIES};
use super::{Arithmetic, Fault, Number, Relation, SIGN, float, small};

const ALL: [Arithmetic; 3] = [Arithmetic::Zx81, Arithmetic::Zx48, Arithmetic::Ts2068];

fn hex(n: Number) -> String {
    format!("{:010X}", n.0)
}

/// Works out the left-hand side of a line of `recorded.txt`, in that file's notation.
fn calculate(rom: Arithmetic, words: &[&str]) -> Result<String, Fault> {
    let n = |place: usize| Number(u64::from_str_radix(words[place], 16).unwrap());
    let relate = |relation| rom.relate(relation, n(1), n(2)).map(|holds| holds.to_string());
    match words[0] {
        "add" => rom.add(n(1), n(2)).map(hex),
        "subtract" => rom.subtract(n(1), n(2)).map(hex),
        "multiply" => rom.multiply(n(1), n(2)).map(hex),
        "divide" => rom.divide(n(1), n(2)).map(hex),
        "power" => rom.power(n(1), n(2)).map(hex),
        "modulus" => rom.modulus(n(1), n(2)).map(|(remainder, quotient)| hex(remainder) + " " + &hex(quotient)),
        "=" => relate(Relation::Equal),
        "<>" => relate(Relation::NotEqual),
        "<" => relate(Relation::Less),
        ">" => relate(Relation::Greater),
        "<=" => relate(Relation::LessOrEqual),
        ">=" => relate(Relation::GreaterOrEqual),
        "next" => rom.loop_is_over(n(1), n(2), n(3)).map(|over| over.to_string()),
        "negate" => Ok(hex(rom.negate(n(1)))),
        "abs" => Ok(hex(rom.abs(n(1)))),
        "sgn" => Ok(hex(rom.sgn(n(1)))),
        "restack" => Ok(hex(rom.restack(n(1)))),
        "truncate" => Ok(hex(rom.truncate(n(1)))),
        "int" => rom.int(n(1)).map(hex),
        "sqr" => rom.sqr(n(1)).map(hex),
        "sin" => rom.sin(n(1)).map(hex),
        "cos" => rom.cos(n(1)).map(hex),
        "tan" => rom.tan(n(1)).map(hex),
        "asn" => rom.asn(n(1)).map(hex),
        "acs" => rom.acs(n(1)).map(hex),
        "atn" => rom.atn(n(1)).map(hex),
        "ln" => rom.ln(n(1)).map(hex),
        "exp" => rom.exp(n(1)).map(hex),
        "reduce_angle" => rom.reduce_angle(n(1)).map(|(angle, flag)| hex(angle) + " " + &hex(rom.truth(flag))),
        "scale" => rom.times_power_of_ten(n(1), words[2].parse().unwrap()).map(hex),
        "whole" => Ok(hex(rom.whole(words[1].parse().unwrap()))),
        "read" => rom.read(words[1].as_bytes()).map(hex),
        "print" => Ok(rom.print(n(1)) + if rom.print_leaves_zero(n(1)) { " and a zero" } else { "" }),
        "round" => {
            let (magnitude, negative) = rom.round(n(1)).ok_or(Fault::TooBig)?;
            Ok(format!("{}{magnitude}", if negative { "-" } else { "" }))
        }
        "random" => {
            let (seed, value) = rom.random(words[1].parse().unwrap());
            Ok(format!("{seed} {}", hex(value)))
        }
        other => panic!("no operation is called {other}"),
    }
}

#[test]
fn results_are_those_of_the_roms() {
    for line in include_str!("recorded.txt").lines().filter(|line| !line.starts_with('#')) {
        let columns: Vec<&str> = line.split(" | ").collect();
        let words: Vec<&str> = columns[0].split(' ').collect();
        for (place, rom) in ALL.into_iter().enumerate() {
            let expected = columns[(place + 1).min(columns.len() - 1)];
            if expected != "-" {
                let result = calculate(rom, &words).unwrap_or_else(|fault| format!("{fault:?}"));
                assert_eq!(result, expected, "{rom:?}: {line}");
            }
        }
    }
}

#[test]
fn the_short_cut_for_rnd_is_its_formula_worked_in_five_bytes() -> Result<(), Fault> {
    for rom in ALL {
        let (one, modulus) = (rom.whole(1), rom.read(b"65537")?);
        for seed in 0..=u16::MAX {
            let product = rom.multiply(rom.add(rom.whole(seed), one)?, rom.whole(75))?;
            let next = rom.subtract(rom.modulus(product, modulus)?.0, one)?;
            let value = rom.divide(next, rom.subtract(modulus, one)?)?;
            assert_eq!(rom.random(seed), (rom.round(next).unwrap().0, value));
        }
    }
    Ok(())
}

/// Mostly the numbers at which rounding, range and form change.
fn number() -> impl Strategy<Value = Number> {
    let exponent = prop_oneof![0..3u8, 31..35u8, 62..66u8, 0x5E..0x84u8, 0x7E..0xA2u8, 253..=255u8, any::<u8>()];
    let mantissa = prop_oneof![0..2u32, 0x7FFF_FFFE..0x8000_0002u32, u32::MAX - 1.., any::<u32>()];
    let magnitude = prop_oneof![0..4u16, 254..258u16, 65533u16.., any::<u16>()];
    prop_oneof![
        3 => (exponent, mantissa).prop_map(|(exponent, mantissa)| Number(mantissa.into()).with_exponent(exponent)),
        1 => (magnitude.clone(), any::<bool>()).prop_map(|(magnitude, negative)| float::from_whole(magnitude, negative)),
        1 => (magnitude, any::<bool>()).prop_map(|(magnitude, negative)| small::new(magnitude, negative)),
    ]
}

/// Two numbers, which half of the time are neighbours.
fn pair() -> impl Strategy<Value = (Number, Number)> {
    let gap = prop_oneof![0..3u64, SIGN..SIGN + 3, 0..1u64 << 38];
    let neighbours = (number(), gap).prop_map(|(n, gap)| (n, Number(n.0.saturating_sub(gap))));
    prop_oneof![(number(), number()), neighbours]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 10_000,
        rng_seed: RngSeed::Fixed(1981),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn short_cuts_equal_the_full_operators((a, b) in pair()) {
        for rom in ALL {
            for (a, b) in [(a, b), (b, a)] {
                prop_assert_eq!(rom.add(a, b), rom.add_in_full(a, b));
                prop_assert_eq!(rom.subtract(a, b), rom.subtract_in_full(a, b));
                prop_assert_eq!(rom.multiply(a, b), rom.multiply_in_full(a, b));
                prop_assert_eq!(rom.divide(a, b), rom.divide_in_full(a, b));
                for (limit, step) in [(b, a), (a, b), (b, b), (b, rom.negate(rom.whole(1)))] {
                    if let Some((next, is_over)) = rom.count_plainly(a, limit, step) {
                        prop_assert_eq!(Ok(next), rom.add_in_full(a, step));
                        let beyond = if step.is_negative() { Relation::Less } else { Relation::Greater };
                        prop_assert_eq!(Ok(is_over), rom.relate_in_full(beyond, next, limit));
                    }
                }
                for relation in [Relation::Equal, Relation::Less, Relation::Greater] {
                    prop_assert_eq!(rom.relate(relation, a, b), rom.relate_in_full(relation, a, b));
                }
                prop_assert_eq!(rom.round(a), rom.round_in_full(a));
                if let Some(whole) = rom.exactly_whole(a) {
                    prop_assert_eq!(rom.whole(whole.try_into().unwrap()), a);
                }
            }
        }
    }

    #[test]
    fn the_unchecked_series_equals_the_checked_one(x in number()) {
        for coefficients in [&EXP_SERIES[..], &LN_SERIES, &SIN_SERIES, &ATN_SERIES] {
            if let Some(sum) = float::series(x, coefficients) {
                prop_assert_eq!(ALL.map(|rom| rom.series(x, coefficients)), [Ok(sum); 3]);
            }
        }
    }

    #[test]
    fn no_five_bytes_cause_a_panic(n in number(), power: i8) {
        prop_assert_eq!(Number::from_bytes(n.to_bytes()), n);
        for rom in ALL {
            let _ = [rom.tan(n), rom.acs(n), rom.atn(n), rom.exp(n), rom.power(n, n), rom.times_power_of_ten(n, power)];
            let text = rom.print(n);
            prop_assert!(text.len() <= 14 && text.bytes().all(|byte| b"0123456789.E+-".contains(&byte)), "{}", text);
        }
    }
}

use proptest::prelude::*;

use super::*;

/// Gives the report and the text that is at fault.
fn mistake(string: &str) -> Option<(Report, &str)> {
    let Mistake { report, place, .. } = first_mistake(string.as_bytes())?;
    Some((report, &string[place.start.into()..place.end.into()]))
}

#[test]
fn a_mistake_is_found_with_its_place() {
    assert_eq!(mistake("cd ez"), Some((Report::InvalidNoteName, "z")));
    assert_eq!(mistake("c5O3d"), Some((Report::InvalidNoteName, "O")));
    assert_eq!(mistake("11cdV9e"), Some((Report::InvalidNoteName, "V")));
    assert_eq!(mistake("cO45c"), Some((Report::OutOfRange, "O45")));
    assert_eq!(mistake("X65536c"), Some((Report::PlayNumberTooBig, "X65536")));
    assert_eq!(mistake("O0 $c"), Some((Report::NoteOutOfRange, "$c")));
    assert_eq!(mistake("(((((c)))))"), Some((Report::TooManyBrackets, "(")));
    assert_eq!(mistake("10_10_10_10_10c"), Some((Report::TooManyTiedNotes, "10_10_10_10_10")));
}

#[test]
fn a_mistake_after_the_deepest_repeats_is_still_reached() {
    assert_eq!(mistake(&format!("Y1(((({}))))z", "c".repeat(500))), Some((Report::InvalidNoteName, "z")));
}

#[test]
fn what_is_never_reached_is_no_mistake() {
    for string in ["", "cd)z", ")", "c!z!d", "c!z", "cHz"] {
        assert_eq!(mistake(string), None, "{string}");
    }
}

#[test]
fn the_scale_runs_from_a_low_a_to_the_top_of_midi() {
    let periods = [0, 21, 22, 60, 69, 127].map(pitch::tone_period);
    assert_eq!(periods, [4031, 4031, 3804, 424, 252, 9]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(128), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_string_ends_and_any_mistake_lies_within_it(string in "[a-gA-G0-9&#$_()!NOTMVUWXYZH ]{0,24}") {
        if let Some(Mistake { place, .. }) = first_mistake(string.as_bytes()) {
            prop_assert!(place.start < place.end && usize::from(place.end) <= string.len());
        }
    }
}

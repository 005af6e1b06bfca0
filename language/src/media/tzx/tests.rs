use sinclair_machine::Model;

use super::block::*;
use super::*;
use crate::layout::tape::block;
use crate::listing::Program;

fn tzx(blocks: &[Vec<u8>]) -> Result<Tape, TapeError> {
    read(&[SIGNATURE, &VERSION, &blocks.concat()].concat())
}

fn data(byte: u8) -> Vec<u8> {
    [&[STANDARD, 0, 0, 3, 0][..], &block(255, &[byte])].concat()
}

fn words(id: u8, words: &[i16]) -> Vec<u8> {
    [id].into_iter().chain(words.iter().flat_map(|word| word.to_le_bytes())).collect()
}

fn counted(id: u8, body: &[u8]) -> Vec<u8> {
    [&[id][..], &(body.len() as u32).to_le_bytes(), body].concat()
}

fn played(blocks: &[Vec<u8>]) -> Vec<u8> {
    tzx(blocks).unwrap().blocks.iter().map(|block| block[1]).collect()
}

#[test]
fn blocks_play_in_the_order_that_jumps_loops_and_calls_give() {
    assert_eq!(played(&[words(JUMP, &[2]), data(1), data(2), counted(0x60, b"new"), data(3)]), [2, 3]);
    assert_eq!(played(&[words(LOOP_START, &[3]), data(1), vec![LOOP_END], data(2)]), [1, 1, 1, 2]);
    let routines = [words(JUMP, &[5]), data(1), vec![RETURN], data(2), vec![RETURN]];
    assert_eq!(played(&[routines.concat(), words(CALL, &[3, -2, -4, -2]), data(3)]), [2, 1, 2, 3]);
}

#[test]
fn an_endless_tape_plays_once_and_a_menu_loses_no_choice() {
    assert_eq!(played(&[data(1), data(2), words(JUMP, &[-1])]), [1, 2]);
    let menu = vec![SELECT, 9, 0, 2, 1, 0, 1, b'A', 3, 0, 1, b'B'];
    assert_eq!(played(&[menu, data(1), words(JUMP, &[2]), data(2), data(3)]), [1, 3, 2]);
}

#[test]
fn a_wild_jump_and_a_huge_loop_are_refused_by_offset() {
    assert_eq!(
        tzx(&[data(1), words(JUMP, &[9])]).unwrap_err().to_string(),
        "offset 18: a jump or call leads off the tape"
    );
    let looped = |block| tzx(&[words(LOOP_START, &[-1]), block, vec![LOOP_END]]).unwrap_err().cause;
    assert_eq!(looped(data(1)), "the tape has more than 10000 blocks, which is the limit");
    assert_eq!(looped(words(TONE, &[-1, -1])), "the tape plays more than 60 minutes of pulses, which is the limit");
}

#[test]
fn pulses_of_every_kind_go_through_the_decoder() {
    let wanted = block(255, b"pulses");
    let bits = || wanted.iter().flat_map(|byte| (0..8).rev().map(move |shift| byte >> shift & 1));
    let after_leader: Vec<i16> = [667, 735].into_iter().chain(bits().flat_map(|bit| [855 << bit; 2])).collect();
    let all = [vec![2168; 3223], after_leader.clone()].concat();

    let mut pulses = words(PULSES, &after_leader);
    pulses.insert(1, after_leader.len() as u8);
    let tone_and_pulses = [words(TONE, &[2168, 3223]), pulses, words(PAUSE, &[100])].concat();

    let samples: Vec<u8> = all.iter().map(|length| (length / 79) as u8).collect();
    let deflated = miniz_oxide::deflate::compress_to_vec_zlib(&samples, 1);
    let csw = counted(CSW, &[&[100, 0, 0x44, 0xAC, 0, 2, 0, 0, 0, 0][..], &deflated].concat());

    // Four symbols, each of two bits' pulses.
    let mut symbols = vec![100, 0, 2, 0, 0, 0, 2, 2, 4 * wanted.len() as u8, 0, 0, 0, 4, 4];
    symbols.extend([words(0, &[2168, 0]), words(0, &[667, 735]), words(0, &[3223]), words(1, &[1])].concat());
    symbols.extend((0..4).flat_map(|two| words(0, &[[855 << (two >> 1); 2], [855 << (two & 1); 2]].concat())));
    let generalized = counted(GENERALIZED, &[symbols, wanted.clone()].concat());

    for signal in [tone_and_pulses, csw, generalized] {
        let tape = tzx(&[data(1), signal, data(2)]).unwrap();
        assert_eq!((tape.blocks.len(), &tape.blocks[1], tape.warnings()), (3, &wanted, &[][..]));
    }
}

#[test]
fn an_early_eightyone_file_is_read() {
    let tape = Tape::from_program(&Program::from_text("# name: OLD\n10 CLS", Some(Model::Zx81)).unwrap());
    let draft = [&[1, 0, 0, 0, 0, 0, 18, 2][..], &[9; 72], &[8, 0xB8, 0x0B], &p::recording("OLD", &tape.blocks[0])];
    assert_eq!(tzx(&[counted(GENERALIZED, &draft.concat())]).unwrap(), tape);
}

//! The Spectrum 128's banks, second screen and ports.

use sinclair_machine::{Frame, Machine, Model, Paging, Pause};

const TOP: u16 = 49152;

fn page(machine: &mut Machine, bits: u8) {
    machine.output(Paging::PORT, Paging::BASIC_ROM | bits);
}

#[test]
fn each_bank_keeps_its_bytes_and_two_are_seen_twice() {
    let mut machine = Machine::new(Model::Zx128, 16);
    for bank in 0..8 {
        page(&mut machine, bank);
        machine.poke(TOP + 1, 10 + bank);
    }
    for bank in 0..8 {
        page(&mut machine, bank);
        assert_eq!((machine.peek(TOP + 1), machine.bank(bank).unwrap()[1]), (10 + bank, 10 + bank));
    }
    assert_eq!((machine.peek(16385), machine.peek(32769)), (15, 12));
    page(&mut machine, 5);
    machine.poke(16386, 99);
    assert_eq!(machine.peek(TOP + 2), 99);
}

#[test]
fn the_lock_holds_and_the_48k_has_no_latch() {
    let (mut locked, mut plain) = (Machine::new(Model::Zx128, 16), Machine::new(Model::Zx48, 16));
    page(&mut locked, Paging::LOCK);
    for machine in [&mut locked, &mut plain] {
        machine.poke(TOP, 1);
        page(machine, 3);
        assert_eq!(machine.peek(TOP), 1);
    }
    assert_eq!((plain.paging(), plain.bank(0)), (None, None));
}

#[test]
fn the_second_screen_shows_though_it_is_paged_out() {
    let mut machine = Machine::new(Model::Zx128, 16);
    let corner =
        |machine: &Machine| machine.frame().pixels()[Frame::BORDER_HEIGHT * Frame::WIDTH + Frame::BORDER_WIDTH];
    page(&mut machine, 7);
    machine.poke(TOP + 6144, 2 << 3);
    assert_eq!(corner(&machine), 0);
    page(&mut machine, Paging::SECOND_SCREEN);
    assert_eq!(corner(&machine), 2);
}

#[test]
fn code_is_held_up_in_odd_banks_only() {
    // LD B,0 / DJNZ to itself / JP 0x1234
    let time_in = |bank| {
        let mut machine = Machine::new(Model::Zx128, 16);
        page(&mut machine, bank);
        machine.memory.store(TOP, &[0x06, 0x00, 0x10, 0xFE, 0xC3, 0x34, 0x12]);
        machine.cpu.pc = TOP;
        machine.clock.wait(20_000);
        assert_eq!(machine.run_code(), Pause::Rom(0x1234));
        machine.clock.now() - 20_000
    };
    assert_eq!([time_in(0), time_in(4)], [7 + 255 * 13 + 8 + 10; 2]);
    assert!(time_in(1) > time_in(0));
}

#[test]
fn an_image_has_the_editors_rom_first() {
    let mut machine = Machine::new(Model::Zx128, 16);
    machine.map_rom(&[[1; 16384], [2; 16384]].concat()).unwrap();
    machine.output(Paging::PORT, 0);
    assert_eq!((machine.peek(100), machine.trap_at(100)), (1, Some(Pause::ExtensionRom(100))));
    page(&mut machine, 0);
    assert_eq!((machine.peek(100), machine.trap_at(100)), (2, Some(Pause::Rom(100))));
}

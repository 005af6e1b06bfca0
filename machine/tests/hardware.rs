//! The hardware, driven through its public face by small pieces of machine code.

use proptest::prelude::*;
use sinclair_machine::{Attachment, Device, Frame, Joystick, Keys, Machine, Model, Pause};

const ORIGIN: u16 = 0x7000;
const RETURN_ADDRESS: u16 = 0x1234;
const RETURNED: Pause = Pause::Rom(RETURN_ADDRESS);
const D_FILE: u16 = 16396;
const SAMPLE_RATE: u32 = 44_100;

/// A machine about to call `code`, clear of the first frame's interrupt, with a second on the alarm.
fn calling(model: Model, code: &[u8]) -> Machine {
    let mut machine = Machine::new(model, 16);
    machine.memory.store(ORIGIN, code);
    (machine.cpu.pc, machine.cpu.sp) = (ORIGIN, 0x7F00);
    machine.push(RETURN_ADDRESS);
    machine.clock.wait(100);
    machine.clock.set_alarm(model.hz());
    machine
}

fn pixel(frame: &Frame, x: usize, y: usize) -> u8 {
    let (left, top) = (Frame::BORDER_WIDTH * frame.scale(), Frame::BORDER_HEIGHT * frame.scale());
    frame.pixels()[(top + y) * frame.width() + left + x]
}

fn show_on_zx81(machine: &mut Machine, display_file: &[u8]) {
    machine.memory.set_word(D_FILE, 0x5000);
    machine.memory.slice_mut(0x5000, 100).fill(0x76);
    machine.memory.store(0x5001, display_file);
}

fn cycles_in_next_second(machine: &mut Machine) -> usize {
    machine.clock.wait(machine.model().hz());
    machine.take_samples().windows(2).filter(|pair| pair[0] <= 0.01 && pair[1] > 0.01).count()
}

#[test]
fn code_runs_until_it_returns_and_takes_its_time() {
    // LD BC,0x0102 / EXX / LD HL,0x0304 / EXX / IN A,(0xFF) / RET
    let mut machine = calling(Model::Zx81, &[0x01, 2, 1, 0xD9, 0x21, 4, 3, 0xD9, 0xDB, 0xFF, 0xC9]);
    assert_eq!(machine.run_code(), RETURNED);
    assert_eq!((machine.cpu.bc, machine.cpu.hl, machine.cpu.hl_alt), (0x0102, 0, 0x0304));
    assert_eq!(machine.clock.now(), 100 + 10 + 4 + 10 + 4 + 11 + 10);
}

#[test]
fn halt_waits_for_the_frame_interrupt() {
    let mut machine = calling(Model::Zx48, &[0xFB, 0x76, 0xC9]);
    assert_eq!(machine.run_code(), Pause::Rom(0x38));
    assert_eq!((machine.pop(), machine.clock.now() / 100), (ORIGIN + 2, 699));
}

#[test]
fn im_2_goes_through_its_vector_once_a_frame_unless_inhibited() {
    for (control, interrupts) in [(0, 60), (0x40, 0)] {
        // IM 2 / EI / JR $, then the handler: INC BC / NOP / EI / RET
        let mut machine = calling(Model::Ts2068, &[0xED, 0x5E, 0xFB, 0x18, 0xFE, 0x03, 0, 0xFB, 0xC9]);
        machine.cpu.i = 0x90;
        machine.memory.set_word(0x90FF, ORIGIN + 5);
        machine.output(0xFF, control);
        assert_eq!((machine.run_code(), machine.cpu.bc), (Pause::Alarm, interrupts));
    }
}

#[test]
fn halt_never_hangs() {
    assert_eq!(calling(Model::Zx81, &[0x76, 0xC9]).run_code(), RETURNED);
    assert_eq!(calling(Model::Zx48, &[0xF3, 0x76, 0xC9]).run_code(), Pause::Alarm);
}

#[test]
fn a_zx81_executes_characters_above_32k_as_nops() {
    // INC BC has bit 6 low.
    let mut machine = calling(Model::Zx81, &[0x03, 0xC9]);
    machine.cpu.pc |= 0x8000;
    assert_eq!((machine.run_code(), machine.cpu.bc), (RETURNED, 0));
}

#[test]
fn a_missing_rom_byte_is_noted() {
    let mut machine = Machine::new(Model::Zx81, 16);
    machine.provide(126, &[63]);
    assert_eq!((machine.peek(126), machine.peek(7680 + 8), machine.missing_rom_read()), (63, 0xF0, None));
    machine.peek(0x2005);
    machine.peek(6);
    assert_eq!(machine.missing_rom_read(), Some(5));
}

#[test]
fn a_mapped_rom_can_be_stepped_through() {
    let mut machine = calling(Model::Zx81, &[0xC7]);
    assert!(machine.map_rom(&[0x03; 100]).is_err());
    machine.map_rom(&[0x03; 8192]).unwrap();
    assert_eq!(machine.run_code(), Pause::Rom(0));
    (0..5).for_each(|_| machine.step());
    assert_eq!((machine.run_code(), machine.cpu.bc), (Pause::Rom(5), 5));
}

#[test]
fn the_ts2068_pages_in_its_extension_rom() {
    // LD A,0x80 / OUT (0xFF),A / LD A,1 / OUT (0xF4),A / CALL 0x0068
    let mut machine = calling(Model::Ts2068, &[0x3E, 0x80, 0xD3, 0xFF, 0x3E, 1, 0xD3, 0xF4, 0xCD, 0x68, 0]);
    assert_eq!(machine.run_code(), Pause::ExtensionRom(0x68));
}

#[test]
fn ports_read_idle_values_keys_and_joysticks() {
    for (model, idle) in [(Model::Zx81, 0x7F), (Model::Ts1000, 0x3F), (Model::Zx48, 0xBF), (Model::Ts2068, 0x1F)] {
        let mut machine = Machine::new(model, 16);
        machine.keyboard.hold(Keys::SPACE);
        assert_eq!([0xFEFE, 0x7FFE, 0x00FB, 0x001F].map(|port| machine.input(port)), [idle, idle - 1, 62, 255]);
    }
    let mut machine = Machine::new(Model::Ts2068, 16);
    machine.joysticks[1] = Joystick { left: true, fire: true, ..Joystick::default() };
    machine.output(0xF5, 14);
    assert_eq!([machine.input(0x01F6), machine.input(0x02F6)], [0xFF, 0x7B]);
}

#[test]
fn the_pen_sees_the_cell_under_it_and_announces_each_read_once() {
    for (column, port) in [(0, 0xF7), (1, 0x7F)] {
        let mut machine = calling(Model::Zx81, &[0xDB, 0xFE, 0xC9]);
        machine.fit(Attachment::LightPen).unwrap();
        show_on_zx81(&mut machine, &[38, 128]);
        machine.light_pen.as_mut().unwrap().announce_reads = true;
        assert_eq!(machine.run_code(), Pause::PenRead);
        machine.light_pen.as_mut().unwrap().position = Some((0, column));
        assert_eq!((machine.run_code(), machine.cpu.a()), (RETURNED, port));
    }
    assert!(Machine::new(Model::Zx48, 16).fit(Attachment::LightPen).is_err());
}

#[test]
fn a_device_answers_ports_and_sees_writes() {
    #[derive(Clone)]
    struct Latch(u8);
    impl Device for Latch {
        fn input(&mut self, port: u16, _: u64) -> Option<u8> {
            (port == 31).then_some(self.0)
        }
        fn write(&mut self, _: u16, value: u8, _: u64) {
            self.0 = value;
        }
    }
    let mut machine = Machine::new(Model::Zx48, 16);
    machine.attach(Latch(0));
    let copy = machine.clone();
    machine.poke(100, 7);
    assert_eq!((machine.input(31), machine.input(63), copy.device::<Latch>().unwrap().0), (7, 255, 0));
}

#[test]
fn the_printer_takes_dots_from_its_port_and_runs_out_of_paper() {
    let mut machine = Machine::new(Model::Zx48, 16);
    for _ in 0..2 {
        machine.output(0xFB, 0);
        assert_eq!(machine.input(0xFB) & 0xC1, 0x81);
        for dot in 0..256 {
            machine.input(0xFB);
            machine.output(0xFB, if dot % 8 < 2 { 0x80 } else { 0 });
        }
    }
    machine.output(0xFB, 4);
    assert_eq!(machine.printer.paper(), [[0xC0; 32]; 2]);
    (0..40_000).for_each(|_| machine.printer.print_row(String::new(), [0; 256]));
    assert!(machine.printer.is_out_of_paper() && machine.printer.rows().len() == 32_767);
}

#[test]
fn each_source_of_sound_has_its_pitch() {
    let mut machine = Machine::new(Model::Ts2068, 16);
    machine.switch_sound_on(SAMPLE_RATE);
    machine.beep(3_528_000 / 2 / 441, 3_528_000 / 2);
    assert!(cycles_in_next_second(&mut machine).abs_diff(221) <= 1);
    for (register, value) in [(0, 250), (7, 62), (8, 15)] {
        machine.output(0xF5, register);
        machine.output(0xF6, value);
    }
    assert!(cycles_in_next_second(&mut machine).abs_diff(441) <= 2);

    let mut machine = Machine::new(Model::Zx81, 16);
    machine.fit(Attachment::LightPen).unwrap();
    machine.switch_sound_on(SAMPLE_RATE);
    machine.poke(9000, 6);
    assert!(cycles_in_next_second(&mut machine).abs_diff(440) <= 1);
    machine.poke(9000, 0);
    assert_eq!(cycles_in_next_second(&mut machine), 0);
}

#[test]
fn a_collapsed_display_file_is_drawn_unless_blanked() {
    let mut machine = Machine::new(Model::Zx81, 16);
    show_on_zx81(&mut machine, &[0x76, 0, 128, 0x76, 1]);
    let frame = machine.frame();
    assert_eq!([(0, 0), (8, 8), (16, 8), (3, 19), (4, 19)].map(|(x, y)| pixel(&frame, x, y)), [15, 0, 15, 0, 15]);
    machine.blanked = true;
    assert!(machine.frame() != frame && machine.unblanked_frame() == frame);
}

#[test]
fn attributes_flash_and_the_ts2068_has_three_more_modes() {
    let mut machine = Machine::new(Model::Ts2068, 16);
    for (address, byte) in [(0x4100, 0x80), (0x5800, 0xD1), (0x6100, 0x23), (0x7800, 0x35)] {
        machine.poke(address, byte);
    }
    let in_mode = |machine: &mut Machine, mode| {
        machine.output(0xFF, mode);
        machine.frame()
    };
    assert_eq!([0, 1, 2].map(|mode| pixel(&in_mode(&mut machine, mode), 0, 1)), [9, 6, 3]);
    let wide = in_mode(&mut machine, 6 | 2 << 3);
    assert_eq!((wide.width(), [0, 1, 10].map(|x| pixel(&wide, x, 2))), (640, [10, 13, 10]));
    machine.clock.wait(16 * Model::Ts2068.frame_length());
    assert_eq!(pixel(&in_mode(&mut machine, 0), 0, 1), 10);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(81),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// Pausing after every instruction changes nothing, even among prefixes, EI and HALT.
    #[test]
    fn random_code_runs_the_same_however_often_it_pauses(
        model in prop::sample::select(Model::ALL),
        code in prop::collection::vec(
            prop_oneof![3 => any::<u8>(), 1 => prop::sample::select(&[0xDD, 0xED, 0xFB, 0xFD][..])],
            200,
        ),
    ) {
        let (mut whole, mut paused) = (calling(model, &code), calling(model, &code));
        whole.clock.set_alarm(80_000);
        let expected = whole.run_code();
        let actual = loop {
            paused.clock.set_alarm(paused.clock.now() + 1);
            let pause = paused.run_code();
            if pause != Pause::Alarm || paused.clock.now() >= 80_000 {
                break pause;
            }
        };
        prop_assert_eq!((actual, &paused.cpu, paused.clock.now()), (expected, &whole.cpu, whole.clock.now()));
        prop_assert!(paused.frame() == whole.frame());
    }
}

#[test]
fn ports_show_the_speaker_the_printer_and_the_width_of_a_sound_register() {
    let mut machine = Machine::new(Model::Zx48, 16);
    for (written, read) in [(24, 255), (7, 191), (8, 191)] {
        machine.output(0xFE, written);
        assert_eq!(machine.input(0xFEFE), read);
    }
    // The printer keeps off other add-ons' ports until the program has asked for it.
    assert_eq!([3, 0xFC3B].map(|port| machine.input(port)), [255; 2]);
    assert_eq!([0xFB, 0x7B, 0xFF].map(|port| machine.input(port) & 0x40), [0, 0, 0x40]);

    let mut machine = Machine::new(Model::Ts2068, 16);
    machine.output(0xFE, 24);
    assert_eq!(machine.input(0xFEFE), 31);
    for (register, read) in [(0, 255), (1, 15), (6, 31), (8, 31), (13, 15)] {
        machine.output(0xF5, register);
        machine.output(0xF6, 255);
        assert_eq!(machine.input(0xF6), read);
    }
}

#[test]
fn a_kempston_interface_answers_once_it_is_fitted() {
    let mut machine = Machine::new(Model::Zx48, 16);
    machine.joysticks[0] = Joystick { up: true, right: true, fire: true, ..Joystick::default() };
    assert_eq!(machine.input(31), 255);
    machine.fit(Attachment::Kempston).unwrap();
    assert_eq!([31, 223, 254].map(|port| machine.input(port)), [25, 25, 191]);
    assert!(Machine::new(Model::Zx81, 16).fit(Attachment::Kempston).is_err());
}

#[test]
fn the_border_follows_the_beam() {
    let left_edge =
        |machine: &Machine| [0, 24 + 49, 24 + 51, 24 + 99, 24 + 101].map(|y| machine.frame().pixels()[y * 320]);
    let mut machine = Machine::new(Model::Zx48, 16);
    machine.clock.wait(14_336 + 50 * 224);
    machine.output(0xFE, 1);
    assert_eq!(left_edge(&machine), [1; 5]);
    machine.clock.wait(50 * 224);
    machine.output(0xFE, 2);
    machine.clock.wait(Model::Zx48.frame_length() - machine.clock.now());
    assert_eq!(left_edge(&machine), [7, 7, 1, 1, 2]);
    machine.clock.wait(Model::Zx48.frame_length());
    assert_eq!(left_edge(&machine), [2; 5]);
}

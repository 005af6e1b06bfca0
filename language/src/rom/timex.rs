//! The TS2068's video and bank-switching services.
//!
//! Its ROM copies the bank-switching routines to RAM. Here RAM holds only a jump for each, to an unused ROM address.

use super::{EXROM, routines};

routines! {
    Timex, "The TS2068's services", replaces_image: true;
    ChangeVideo "CHNG_VID" { ts2068: EXROM + 0x0E8E } time: 300,
        "Sets video mode A. From mode 0 it first opens the second display file; for mode 0 it closes it.";
    Dispatch "DISPATCH" { ts2068: 0x3CE0 } time: 2500,
        "`CALL 25088`. Carries out the service whose number was pushed last, after two counts of parameters.";
    GetNumber "GET_NUMBER" { ts2068: 0x3CE1 } time: 200, "`CALL 25694`. A = the bank that address HL is in.";
    BankEnable "BANK_ENABLE" { ts2068: 0x3CE2 } time: 250,
        "`CALL 25753`. Pages in bank B for each 8K whose bit of C is 0: 0 is the dock, 254 the extension and 255 home.";
    GotoBank "GOTO_BANK" { ts2068: 0x3CE3 } time: 400,
        "`CALL 25970`. Jumps to an address that was pushed, after paging as the word pushed next says.";
    CallBank "CALL_BANK" { ts2068: 0x3CE4 } time: 1800,
        "`CALL 26064`. The same as a call, with two counts of parameters pushed last. The paging is put back.";
}

/// The ROM's copy of each of these routines starts at this address, until the second display file is opened.
pub const RESIDENT: [(u16, Timex); 5] = [
    (0x6200, Timex::Dispatch),
    (0x645E, Timex::GetNumber),
    (0x6499, Timex::BankEnable),
    (0x6572, Timex::GotoBank),
    (0x65D0, Timex::CallBank),
];

/// Gives the address of one of the dispatcher's services, by the number that the technical manual has for it.
pub fn service(number: u16) -> Option<u16> {
    const IN_EXTENSION: [u16; 10] = [0x0068, 0x00FC, 0x0189, 0x018D, 0x01AB, 0x05CC, 0x06E5, 0x0851, 0x0EA3, 0x00E5];
    const FIRST_AT_HOME: usize = 25;
    const AT_HOME: [u16; 121] = [
        0x02E1, 0x03F3, 0x0436, 0x0A02, 0x0500, 0x05B2, 0x0710, 0x0888, 0x08A9, 0x08EA, 0x0A23, 0x0A4A, 0x0D0D, 0x0D1D,
        0x0D31, 0x11E1, 0x1230, 0x12BB, 0x1354, 0x139F, 0x13BE, 0x142A, 0x1465, 0x25C8, 0x25D4, 0x25CC, 0x25D0, 0x160D,
        0x16D6, 0x16F0, 0x1720, 0x1750, 0x1788, 0x1A27, 0x1AD8, 0x1C78, 0x1C59, 0x1D55, 0x1D97, 0x1E82, 0x1ECA, 0x1ED4,
        0x1EE4, 0x1EF1, 0x1F1E, 0x1F23, 0x1F36, 0x1F39, 0x1F99, 0x1FBB, 0x1FD4, 0x1FEB, 0x2009, 0x201D, 0x2155, 0x2159,
        0x217E, 0x222B, 0x226B, 0x2380, 0x23DE, 0x241D, 0x2603, 0x2635, 0x263E, 0x2660, 0x2679, 0x26DB, 0x2810, 0x2854,
        0x288E, 0x28D7, 0x29B6, 0x29E5, 0x29F2, 0x2C70, 0x2E70, 0x2E74, 0x2EBD, 0x2FAF, 0x2FC0, 0x3059, 0x30E6, 0x30E9,
        0x30F9, 0x3160, 0x3193, 0x31A1, 0x33CE, 0x33D3, 0x3468, 0x3489, 0x356E, 0x35D3, 0x3656, 0x3ABB, 0x3ACA, 0x3ADF,
        0x3B2E, 0x3B9E, 0x3BC5, 0x3BD0, 0x3BF5, 0x3BFD, 0x3C4E, 0x3C5E, 0x3C65, 0x3C6C, 0x11CF, 0x11ED, 0x0010, 0x02B0,
        0x053A, 0x0554, 0x0566, 0x073F, 0x08A6, 0x0939, 0x2624, 0x2813, 0x1795,
    ];
    match usize::from(number) {
        15 => Some(Timex::GetNumber.at(super::Rom::Ts2068)),
        16 => Some(Timex::BankEnable.at(super::Rom::Ts2068)),
        number @ FIRST_AT_HOME.. => AT_HOME.get(number - FIRST_AT_HOME).copied(),
        number => IN_EXTENSION.get(number).map(|address| EXROM + address),
    }
}

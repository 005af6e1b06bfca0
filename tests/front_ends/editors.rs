//! The language server, with a real editor and with a careless one.

use std::process::Command;

use serde_json::{Value, json};

use crate::{Folder, SINCLAIR};

#[test]
#[ignore = "needs Neovim"]
fn neovim_edits_a_listing() {
    let folder = Folder::with("# machine: zx48\n1 LET s=PEEK 23672\n3 PRINT \"▘\";t: GO TO 1\n");
    folder.write("steps.lua", include_str!("neovim.lua"));
    let mut neovim = Command::new("nvim");
    neovim.args(["--headless", "--clean", "-n", "a.bas", "-c", "luafile steps.lua"]).current_dir(folder.path(""));
    let output = neovim.env("SINCLAIR", SINCLAIR).env("HOME", folder.path("")).output().unwrap();
    let expected = "\
diagnostic t t is never set
hover System variable FRAMES, byte 1 of 3
definition 1
references 1,2
completion s
tokens 0,0,15,5,0,1,0,1,7,0
refused s cannot be called 1 on the zx48
";
    assert_eq!(String::from_utf8_lossy(&output.stdout), expected, "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(folder.text("a.bas"), "# machine: zx48\n10 LET score=PEEK 23672\n20 PRINT \"▘\";score: GO TO 10\n");
}

#[test]
fn no_message_stops_the_server() {
    let uri = "file:///a.bas";
    let hover = |id, uri, line, character| {
        let params = json!({ "textDocument": { "uri": uri }, "position": { "line": line, "character": character } });
        json!({ "id": id, "method": "textDocument/hover", "params": params })
    };
    let document =
        json!({ "uri": uri, "languageId": "sinclair", "version": 1, "text": "10 PRINT \"🮏\";SIN\r\n20 IF (" });
    let messages = [
        json!({ "id": 0, "method": "initialize", "params": { "capabilities": {} } }),
        json!({ "method": "initialized", "params": {} }),
        json!({ "method": "textDocument/didOpen", "params": { "textDocument": 1 } }),
        json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }),
        hover(1, uri, 0, 14),
        hover(2, uri, 0, u32::MAX),
        hover(3, uri, u32::MAX, 0),
        hover(4, "file:///other.bas", 0, 0),
        json!({ "id": 5, "method": "nonsense" }),
        json!({ "id": 6, "method": "shutdown" }),
        json!({ "method": "exit" }),
    ];
    let input =
        messages.map(|message| message.to_string()).map(|json| format!("Content-Length: {}\r\n\r\n{json}", json.len()));
    let ran = Folder::with("").sinclair("lsp --stdio", &input.concat());
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    let replies = ran.stdout.split("Content-Length: ").skip(1).map(|reply| reply.split_once("\r\n\r\n").unwrap().1);
    let replies = replies.map(|reply| serde_json::from_str::<Value>(reply).unwrap());
    let answers: Vec<_> = replies.filter(|reply| reply.get("id").is_some()).collect();
    let sine = json!({ "start": { "line": 0, "character": 14 }, "end": { "line": 0, "character": 17 } });
    assert_eq!([&answers[1]["result"]["range"], &answers[2]["result"]["range"]], [&sine, &sine]);
    assert_eq!(answers[3]["result"], Value::Null);
    assert_eq!(answers[4]["error"]["message"], "that file is not open");
    assert_eq!(answers[5]["error"]["code"], -32601);
}

// Runs a command in a Windows console of its own, and uses it as a person would. Its exit status is the command's.
//
//     console "sinclair.exe repl" see:BASIC "type:PRINT 2" enter: altgr:# signal:
//
// `altgr:` types with the flags that the AltGr key sends, and `ctrlalt:` with those of the left Ctrl and Alt.

#include <stdio.h>
#include <string.h>
#include <windows.h>

enum { PATIENCE_MS = 60000, LOOK_MS = 50, FAILED = 99 };

static HANDLE keyboard, screen;
static char shown[1 << 16];

static HANDLE open_console(const char *name) {
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    DWORD both = GENERIC_READ | GENERIC_WRITE;
    return CreateFileA(name, both, FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited, OPEN_EXISTING, 0, NULL);
}

static void strike(WORD key, WCHAR character, DWORD modifiers) {
    for (int is_down = 1; is_down >= 0; is_down--) {
        INPUT_RECORD record = {KEY_EVENT, {.KeyEvent = {is_down, 1, key, 0, {character}, modifiers}}};
        DWORD written;
        WriteConsoleInputW(keyboard, &record, 1, &written);
    }
}

static BOOL type(const char *text, DWORD modifiers) {
    for (; *text; text++) strike(LOBYTE(VkKeyScanA(*text)), *text, modifiers);
    return TRUE;
}

/// Waits for some text to be on the screen. The open handle is to the first screen, so the active one is opened anew.
static BOOL see(const char *text) {
    for (int waited = 0; waited < PATIENCE_MS; waited += LOOK_MS) {
        HANDLE active = open_console("CONOUT$");
        DWORD length = 0;
        ReadConsoleOutputCharacterA(active, shown, sizeof shown - 1, (COORD){0, 0}, &length);
        CloseHandle(active);
        shown[length] = 0;
        if (strstr(shown, text)) return TRUE;
        Sleep(LOOK_MS);
    }
    return FALSE;
}

static BOOL take(const char *step) {
    const char *text = strchr(step, ':') + 1;
    if (strstr(step, "see:") == step) return see(text);
    if (strstr(step, "type:") == step) return type(text, 0);
    if (strstr(step, "altgr:") == step) return type(text, LEFT_CTRL_PRESSED | RIGHT_ALT_PRESSED);
    if (strstr(step, "ctrlalt:") == step) return type(text, LEFT_CTRL_PRESSED | LEFT_ALT_PRESSED);
    if (strstr(step, "ctrl:") == step) return type(text, LEFT_CTRL_PRESSED);
    if (strstr(step, "enter:") == step) return type("\r", 0);
    if (strstr(step, "signal:") == step) return GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0);
    return FALSE;
}

static BOOL WINAPI ignore(DWORD event) {
    return event == CTRL_C_EVENT;
}

int main(int count, char **words) {
    FreeConsole();
    AllocConsole();
    SetConsoleCtrlHandler(ignore, TRUE);
    keyboard = open_console("CONIN$");
    screen = open_console("CONOUT$");
    STARTUPINFOA start = {
        .cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdInput = keyboard, .hStdOutput = screen, .hStdError = screen};
    PROCESS_INFORMATION child;
    if (!CreateProcessA(NULL, words[1], NULL, NULL, TRUE, 0, NULL, NULL, &start, &child)) return FAILED;

    int step = 2;
    while (step < count && take(words[step])) step++;
    if (step < count || WaitForSingleObject(child.hProcess, PATIENCE_MS) != WAIT_OBJECT_0) {
        see("");
        fprintf(stderr, "%s failed, with this on the screen:\n%.2400s\n", step < count ? words[step] : "ending", shown);
        TerminateProcess(child.hProcess, FAILED);
        return FAILED;
    }
    DWORD status;
    GetExitCodeProcess(child.hProcess, &status);
    return (int)status;
}

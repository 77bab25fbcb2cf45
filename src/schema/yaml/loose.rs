//! The spaces that YAML demands and older parsers do not: before the later lines of a value in quotes or
//! brackets, and between its end and a comment.

/// So many spaces are missing before the byte `at`.
pub(super) struct Gap {
    pub(super) at: usize,
    pub(super) spaces: usize,
}

/// The gaps of `text`, in order.
pub(super) fn gaps(text: &str) -> Vec<Gap> {
    let mut scanner = Scanner { text: text.as_bytes(), at: 0, parent: 0, gaps: Vec::new() };
    let mut in_text = false;
    while !scanner.rest().is_empty() {
        let indentation = scanner.indentation();
        match scanner.rest()[indentation..] {
            [b'\n' | b'#', ..] => {}
            _ if in_text && indentation > scanner.parent => {}
            _ => in_text = scanner.line(),
        }
        scanner.skip_until(|rest| rest[0] == b'\n');
        scanner.at += 1;
    }
    scanner.gaps
}

struct Scanner<'t> {
    text: &'t [u8],
    at: usize,
    /// The column of the last key or `-`.
    parent: usize,
    gaps: Vec<Gap>,
}

impl<'t> Scanner<'t> {
    fn rest(&self) -> &'t [u8] {
        self.text.get(self.at..).unwrap_or_default()
    }

    fn indentation(&self) -> usize {
        self.rest().iter().take_while(|&&byte| byte == b' ').count()
    }

    fn skip_until(&mut self, is_end: impl Fn(&[u8]) -> bool) {
        while !self.rest().is_empty() && !is_end(self.rest()) {
            self.at += 1;
        }
    }

    /// Passes a line's keys and its value. Says whether that is bare text or a block, which may go on below.
    fn line(&mut self) -> bool {
        let start = self.at;
        let is_colon = |rest: &[u8]| matches!(rest, [b':', b' ' | b'\t' | b'\n', ..]);
        loop {
            self.skip_until(|rest| !matches!(rest[0], b' ' | b'\t'));
            let column = self.at - start;
            match self.rest() {
                [] | [b'\n' | b'#', ..] => return false,
                [b'&' | b'!', ..] => {
                    self.skip_until(|rest| rest[0].is_ascii_whitespace());
                    continue;
                }
                [b'-' | b'?', b' ' | b'\n', ..] => {}
                [b'"' | b'\'' | b'[' | b'{', ..] => {
                    self.enclosed();
                    self.skip_until(|rest| rest[0] != b' ');
                    if !is_colon(self.rest()) {
                        return false;
                    }
                }
                _ => {
                    self.skip_until(|rest| is_colon(rest) || matches!(rest, [b'\n', ..] | [b' ', b'#', ..]));
                    if !is_colon(self.rest()) {
                        return true;
                    }
                }
            }
            self.parent = column;
            self.at += 1;
        }
    }

    /// Passes a value in quotes or brackets, and notes its gaps.
    fn enclosed(&mut self) {
        let (mut depth, mut quote, mut may_open_quote) = (0usize, None, true);
        while let [byte, after @ ..] = self.rest() {
            self.at += 1;
            match (quote, *byte, after.first()) {
                (_, b'\n', _) => self.note_gap((self.parent + 2).saturating_sub(self.indentation())),
                (Some(b'"'), b'\\', Some(b'"' | b'\\')) | (Some(b'\''), b'\'', Some(b'\'')) => self.at += 1,
                (Some(open), byte, _) => quote = (byte != open).then_some(open),
                (None, b'"' | b'\'', _) if may_open_quote => quote = Some(*byte),
                (None, b'[' | b'{', _) => depth += 1,
                (None, b']' | b'}', _) => depth -= 1,
                (None, b'#', _) if self.text[self.at - 2].is_ascii_whitespace() => {
                    self.skip_until(|rest| rest[0] == b'\n');
                    continue;
                }
                _ => {}
            }
            if !byte.is_ascii_whitespace() {
                may_open_quote = b"[{,:".contains(byte);
            }
            if depth == 0 && quote.is_none() {
                return self.note_gap(usize::from(self.rest().starts_with(b"#")));
            }
        }
    }

    fn note_gap(&mut self, spaces: usize) {
        self.gaps.extend((spaces > 0).then_some(Gap { at: self.at, spaces }));
    }
}

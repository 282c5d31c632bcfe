package jsondoc

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// The reasons for which Parse refuses an input.
const (
	Malformed       = "INPUT_MALFORMED"
	Truncated       = "INPUT_TRUNCATED"
	EncodingInvalid = "INPUT_ENCODING_INVALID"
	TooLarge        = "INPUT_TOO_LARGE"
)

// An Error says why an input can't be read, where, and what to do.
type Error struct {
	Code         string
	Message      string
	Offset       int
	Line, Column int
}

func (e *Error) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Message) }

// A fault is an error that the tokenizer leaves to us: depth, or text after the value.
type fault struct {
	offset  int
	tooDeep bool
}

func (*fault) Error() string { return "not one JSON value within the limits" }

// diagnose turns a tokenizer's error into the mistake that a person made.
func diagnose(src string, base int, err error) *Error {
	refuse := func(code string, offset int, message string) *Error {
		at := NewLocator(src).At(offset)
		return &Error{Code: code, Message: message, Offset: offset, Line: at.Line, Column: at.Column}
	}
	cutOff := errors.Is(err, io.ErrUnexpectedEOF)
	if strings.IndexByte(src[:min(len(src), 4)], 0) >= 0 || strings.HasPrefix(src, "\xff\xfe") || strings.HasPrefix(src, "\xfe\xff") {
		return refuse(EncodingInvalid, 0, "the file looks like UTF-16 or UTF-32; save it as UTF-8")
	}
	if i := firstInvalidByte(src); i >= 0 && (!cutOff || utf8.FullRuneInString(src[i:])) {
		return refuse(EncodingInvalid, i, fmt.Sprintf("byte 0x%02X is not UTF-8; save the file as UTF-8", src[i]))
	}
	first := skipSpace(src, base)
	var own *fault
	var syntax *jsontext.SyntacticError
	switch {
	case first == len(src):
		return refuse(Malformed, base, "the input is empty; write a card with `agentcard init`")
	case src[first] == '<':
		return refuse(Malformed, first, "this is an HTML page or XML, not JSON; use the card's raw file, and check that no login or error page stands in for it")
	case errors.As(err, &own) && own.tooDeep:
		return refuse(TooLarge, own.offset, fmt.Sprintf("values are nested deeper than %d levels, the limit for a card; flatten them", MaxDepth))
	case own != nil:
		return refuse(Malformed, own.offset, cmp.Or(strayText(src[own.offset:]), "there is more text after the JSON value; keep one card a file, and check for an extra bracket above"))
	case cutOff && (src[first] == '{' || src[first] == '['):
		return refuse(Truncated, len(strings.TrimRight(src, " \t\r\n")), "the JSON is cut off before its last bracket; copy or download the whole file, or close what is open")
	case errors.As(err, &syntax):
		offset := min(base+int(syntax.ByteOffset), len(src))
		if strings.Contains(syntax.Err.Error(), "surrogate") {
			return refuse(EncodingInvalid, offset, `this \u escape is half of a surrogate pair, which is no Unicode text; write the character itself`)
		}
		if offset > first && strings.TrimSpace(src[offset:]) == "" {
			return refuse(Truncated, offset, "the JSON is cut off inside a string; copy or download the whole file")
		}
		offset, message := syntaxMistake(src, offset, first, syntax.Err.Error())
		return refuse(Malformed, offset, message)
	}
	return refuse(Malformed, first, "this is not JSON; a card is one object, in curly brackets")
}

func syntaxMistake(src string, offset, first int, detail string) (int, string) {
	before, rest := strings.TrimRight(src[:offset], " \t\r\n"), src[offset:]
	const trailingComma = "a trailing comma is not allowed in JSON; remove it"
	switch {
	case strings.HasPrefix(rest, ",") && closesNext(rest[1:]):
		return offset, trailingComma
	case strings.HasSuffix(before, ",") && closesNext(rest):
		return len(before) - 1, trailingComma
	case strings.Contains(detail, "escape sequence"):
		return offset, `a backslash in a string must start an escape such as \n; write \\ for the backslash itself`
	case strings.Contains(detail, "in string"):
		if line := src[strings.LastIndexByte(src[:offset], '\n')+1 : offset]; strings.Contains(line, "”") {
			return offset, curlyQuotes
		}
		return offset, `a string holds a raw line break, tab or control character; close its quote, or write \n or \t`
	}
	// The tokenizer stops inside a word that begins like true, false or null.
	for offset > first && 'a' <= src[offset-1] && src[offset-1] <= 'z' && strings.Contains(detail, "in literal") {
		offset--
	}
	rest = src[offset:]
	if message := strayText(rest); message != "" {
		return offset, message
	}
	next, _ := utf8.DecodeRuneInString(rest)
	switch {
	case offset == first:
		return offset, "this is not JSON; a card is one object, in curly brackets (convert YAML or other text first)"
	case strings.Contains(detail, "after object name"):
		return offset, "a colon must follow the key; check that the key's quote is closed"
	case strings.Contains(detail, "after") && strings.ContainsRune(`"{[`, next):
		return offset, "a comma is missing before this value; add it"
	case strings.Contains(detail, "after") && strings.ContainsRune("}]", next):
		return offset, fmt.Sprintf("%q closes a bracket of the other kind; check the brackets above", next)
	case strings.Contains(detail, "after") && unicode.IsLetter(next):
		return offset, `text follows a finished value; close the string above, or write a quote inside it as \"`
	case unicode.IsLetter(next):
		return offset, "keys and strings need double quotes in JSON; add them"
	}
	return offset, fmt.Sprintf("JSON allows no %q here; remove it, or put the value in double quotes", next)
}

const curlyQuotes = `curly quotes are not JSON; replace them with straight ones (")`

// strayText names the things that people paste into JSON, from their first characters.
func strayText(rest string) string {
	starts := func(prefixes ...string) bool {
		for _, prefix := range prefixes {
			if strings.HasPrefix(rest, prefix) {
				return true
			}
		}
		return false
	}
	r, _ := utf8.DecodeRuneInString(rest)
	switch {
	case starts("//", "/*", "#"):
		return "a comment is not allowed in JSON; remove it"
	case starts("“", "”", "‘", "’", "„"):
		return curlyQuotes
	case starts("'"):
		return `single quotes are not JSON; use double quotes (")`
	case starts("True", "False", "None", "NaN", "Infinity", "undefined"):
		return "this word is not JSON; write true, false, null or a number"
	case starts("```"):
		return "a Markdown code fence is not JSON; remove its lines"
	case starts("<<<<<<<"):
		return "the file holds a merge conflict; resolve it"
	case starts("...", "…"):
		return "an ellipsis is not JSON; write what it stands for, or remove it"
	case rest != "" && r != ' ' && (unicode.IsSpace(r) || !unicode.IsGraphic(r)):
		return fmt.Sprintf("the invisible character %U is not JSON white space; remove it, or type a plain space", r)
	}
	return ""
}

func closesNext(s string) bool {
	i := skipSpace(s, 0)
	return i < len(s) && (s[i] == '}' || s[i] == ']')
}

func firstInvalidByte(s string) int {
	for i, r := range s {
		if r == utf8.RuneError && !strings.HasPrefix(s[i:], "\uFFFD") {
			return i
		}
	}
	return -1
}

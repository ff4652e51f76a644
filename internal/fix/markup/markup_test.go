package markup

import "testing"

func TestAddScriptTag(t *testing.T) {
	const tag = `<script defer src="/a.js"></script>`
	for before, want := range map[string]string{
		"<head><title></head></title></head>":          "<head><title></head></title>" + tag + "</head>",
		"<head>\r\n\t<meta>\r\n</head>":                "<head>\r\n\t<meta>\r\n\t" + tag + "\r\n</head>",
		"<!doctype html><!-- </head> --><meta><p>Text": "<!doctype html><!-- </head> --><meta>" + tag + "<p>Text",
		"<title>never closed":                          "",
	} {
		if got, err := AddScriptTag([]byte(before), "/a.js"); string(got) != want {
			t.Errorf("%q: got %q, %v", before, got, err)
		}
	}
}

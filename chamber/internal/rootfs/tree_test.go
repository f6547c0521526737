package rootfs

import (
	"slices"
	"strings"
	"testing"
)

const busyboxTable = "\x7fELF\x00[\x00[[\x00ash\x00mkfs.vfat\x00run-parts\x00sh\x00Usage:\x00zz\x00"

func TestAppletsEndWhereTheTableDoes(t *testing.T) {
	if got, want := applets([]byte(busyboxTable)), []string{"[", "[[", "ash", "mkfs.vfat", "run-parts", "sh"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzApplets(f *testing.F) {
	f.Add([]byte(busyboxTable))
	f.Fuzz(func(t *testing.T, busybox []byte) {
		for _, name := range applets(busybox) {
			if name == "" || name[0] == '.' || strings.Contains(name, "/") {
				t.Errorf("%q is no name for a file in /bin", name)
			}
		}
	})
}

func TestParseInterpreter(t *testing.T) {
	for head, want := range map[string]string{
		"#!/bin/sh\necho":                 "/bin/sh",
		"#! /usr/bin/python3 -u":          "/usr/bin/python3",
		"#!/usr/bin/env -S A=b perl -w\n": "perl",
		"#!/bin/sh\r\n":                   "/bin/sh\r",
		"#!\n/bin/sh":                     "",
		"\x7fELF":                         "",
	} {
		if got := parseInterpreter(head); got != want {
			t.Errorf("%q: got %q, want %q", head, got, want)
		}
	}
}

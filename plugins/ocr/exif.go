package main

import (
	"bytes"
	"encoding/binary"
)

// exifOf returns a file from where its EXIF data, which has the form of a TIFF file, begins.
func exifOf(data []byte, format string) []byte {
	switch format {
	case "jpeg":
		_, data, _ = bytes.Cut(data, []byte("Exif\x00\x00"))
	case "png":
		_, data, _ = bytes.Cut(data, []byte("eXIf"))
	case "webp":
		_, data, _ = bytes.Cut(data, []byte("EXIF"))
		data = bytes.TrimPrefix(data[min(len(data), 4):], []byte("Exif\x00\x00")) // after the chunk's length
	}
	return data
}

// readTags returns the orientation in the first directory (TIFF 6.0, section 2), and whether another follows.
func readTags(tiff []byte) (orientation int, hasMore bool) {
	const orientationTag, entrySize = 0x112, 12
	var order binary.ByteOrder
	switch {
	case len(tiff) < 8:
		return 0, false
	case string(tiff[:4]) == "II*\x00":
		order = binary.LittleEndian
	case string(tiff[:4]) == "MM\x00*":
		order = binary.BigEndian
	default:
		return 0, false
	}
	directory := tiff[min(int(order.Uint32(tiff[4:])), len(tiff)):]
	if len(directory) < 2 {
		return 0, false
	}
	count, entries := order.Uint16(directory), directory[2:]
	for ; count > 0 && len(entries) >= entrySize; count, entries = count-1, entries[entrySize:] {
		if order.Uint16(entries) == orientationTag {
			orientation = int(order.Uint16(entries[8:]))
		}
	}
	return orientation, count == 0 && len(entries) >= 4 && order.Uint32(entries) != 0
}

//go:build linux

package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/emaildrop/emaildrop/guest/wire"
)

// prepareTemplate does, before a machine is saved, what makes each restore of it quicker.
func prepareTemplate() error { return errors.Join(cachePrograms(), clearFreeMemory()) }

// cachePrograms reads the programs once, so that no restored copy has to. It
// leaves packages on the disk, as they would make each restore slower.
func cachePrograms() error {
	list, err := os.ReadFile(wire.PreloadList)
	for line := range strings.Lines(string(list)) {
		err = errors.Join(err, readIntoCache(strings.TrimSuffix(line, "\n")))
	}
	return err
}

func readIntoCache(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(io.Discard, file)
	return err
}

// clearFreeMemory has the kernel zero what the boot left in free pages. A
// snapshot leaves out pages of zeros, and a restore copies all the others.
func clearFreeMemory() error {
	const margin, most = 4 << 20, 1 << 30
	report, err := os.ReadFile("/proc/meminfo")
	if err != nil {
		return err
	}
	kib := map[string]int{}
	for line := range strings.Lines(string(report)) {
		var name string
		var size int
		_, _ = fmt.Sscan(line, &name, &size)
		kib[name] = size
	}
	// To take more would push the programs out of the cache.
	size := min((kib["MemAvailable:"]-kib["Active(file):"]-kib["Inactive(file):"])<<10-margin, most)
	pages, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_POPULATE)
	if err != nil {
		return fmt.Errorf("clearing %d bytes of memory: %w", size, err)
	}
	return unix.Munmap(pages)
}

//go:build darwin && arm64 && cgo

package vz

import (
	"errors"
	"fmt"
	"net"
	"os"

	framework "github.com/Code-Hex/vz/v3"

	"github.com/emaildrop/emaildrop/guest/wire"
)

func available() error { return nil }

// An appleMachine has a console, a read-only disk and vsock, and no other device.
type appleMachine struct {
	vm *framework.VirtualMachine
	// The framework uses these without holding them against the garbage collector.
	keyboard, keys *os.File
	listener       *framework.VirtioSocketListener
	guest          net.Conn
}

func newVirtualMachine(h hardware) (virtualMachine, error) {
	loader, err := framework.NewLinuxBootLoader(h.kernel,
		framework.WithInitrd(h.initrd),
		framework.WithCommandLine(fmt.Sprintf("console=hvc0 quiet %s=%d", wire.PortOption, wire.Port)))
	if err != nil {
		return nil, err
	}
	config, err := framework.NewVirtualMachineConfiguration(loader, 1, h.memory)
	if err != nil {
		return nil, err
	}
	m := &appleMachine{}
	if err := errors.Join(m.addConsole(config), addDisk(config, h.disk), addSocket(config)); err != nil {
		return nil, err
	}
	if valid, err := config.Validate(); err != nil {
		return nil, err
	} else if !valid {
		return nil, errors.New("the Virtualization framework refuses the machine")
	}
	if m.vm, err = framework.NewVirtualMachine(config); err != nil {
		return nil, err
	}
	return m, nil
}

// addConsole prints to standard output, and reads a pipe on which nothing is ever typed.
func (m *appleMachine) addConsole(config *framework.VirtualMachineConfiguration) (err error) {
	if m.keyboard, m.keys, err = os.Pipe(); err != nil {
		return err
	}
	attachment, err := framework.NewFileHandleSerialPortAttachment(m.keyboard, os.Stdout)
	if err != nil {
		return err
	}
	console, err := framework.NewVirtioConsoleDeviceSerialPortConfiguration(attachment)
	if err != nil {
		return err
	}
	config.SetSerialPortsVirtualMachineConfiguration([]*framework.VirtioConsoleDeviceSerialPortConfiguration{console})
	return nil
}

func addDisk(config *framework.VirtualMachineConfiguration, path string) error {
	const readOnly = true
	// With the default caching, Linux guests on Apple silicon have seen their disks corrupted.
	attachment, err := framework.NewDiskImageStorageDeviceAttachmentWithCacheAndSync(path, readOnly,
		framework.DiskImageCachingModeCached, framework.DiskImageSynchronizationModeFsync)
	if err != nil {
		return err
	}
	disk, err := framework.NewVirtioBlockDeviceConfiguration(attachment)
	if err != nil {
		return err
	}
	config.SetStorageDevicesVirtualMachineConfiguration([]framework.StorageDeviceConfiguration{disk})
	return nil
}

func addSocket(config *framework.VirtualMachineConfiguration) error {
	socket, err := framework.NewVirtioSocketDeviceConfiguration()
	if err != nil {
		return err
	}
	config.SetSocketDevicesVirtualMachineConfiguration([]framework.SocketDeviceConfiguration{socket})
	return nil
}

func (m *appleMachine) start() (err error) {
	devices := m.vm.SocketDevices()
	if len(devices) != 1 {
		return fmt.Errorf("the machine has %d socket devices", len(devices))
	}
	if m.listener, err = devices[0].Listen(wire.Port); err != nil {
		return err
	}
	return m.vm.Start()
}

func (m *appleMachine) connect() (_ net.Conn, err error) {
	if m.guest, err = m.listener.Accept(); err != nil {
		return nil, err
	}
	// No command has run yet, and none will find anything listening.
	return m.guest, m.listener.Close()
}

func (m *appleMachine) wait() {
	for state := range m.vm.StateChangedNotify() {
		if state == framework.VirtualMachineStateStopped || state == framework.VirtualMachineStateError {
			return
		}
	}
}

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// settle is longer than the age at which a file's timestamps can be trusted.
const settle = 3 * time.Second

// A measurement is one project's run of the benchmark.
type measurement struct {
	project
	census
	floorTime time.Duration
}

func measureProject(source, scratch string, idle bool) (err error) {
	m := measurement{project: project{filepath.Join(scratch, "project")}}
	if _, err := run(exec.Command("cp", "-a", source+"/.", m.root)); err != nil {
		return err
	}
	time.Sleep(settle)
	if err := m.analyze(); err != nil {
		return err
	}
	if m.census, err = m.project.census(); err != nil {
		return err
	}
	cold, err := m.coldBesideFloor()
	if err != nil {
		return err
	}
	fmt.Printf("%s: %d Java and TypeScript files\n", source, len(m.sources))
	m.print("floor F: parsing on one thread", m.floorTime)
	m.print("cold analyze", cold.median())
	e := &editor{measurement: &m}
	serving := func() error { return m.serving(e, idle) }
	for _, step := range []func() error{m.coldSize, m.oneShot, m.gitStatus, e.commands, e.changed, serving} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// coldBesideFloor takes the two in turns, so that a machine whose speed drifts slows both alike.
func (m *measurement) coldBesideFloor() (times, error) {
	var floors times
	cold, err := repeat(5, func() error {
		floor, err := m.floor(m.sources)
		floors = append(floors, floor)
		return errors.Join(err, m.forget())
	}, m.analyze)
	slices.Sort(floors)
	m.floorTime = floors.median()
	return cold, err
}

func (m *measurement) print(name string, took time.Duration) {
	fmt.Printf("  %-44s %8.1f ms  %6.3f F\n", name, took.Seconds()*1000, took.Seconds()/m.floorTime.Seconds())
}

func printBytes(name string, bytes int) { fmt.Printf("  %-44s %8d MB\n", name, bytes/1e6) }

func (m *measurement) timeCommand(name string, count int, command func() *exec.Cmd) error {
	all, err := repeat(count, nil, func() error {
		_, err := run(command())
		return err
	})
	if err == nil {
		m.print(name, all.median())
	}
	return err
}

func (p project) coldPeak() (int, error) {
	if err := p.forget(); err != nil {
		return 0, err
	}
	return peakBytes(p.command("analyze"))
}

func (m *measurement) coldSize() error {
	peak, err := m.coldPeak()
	if err != nil {
		return err
	}
	printBytes("peak memory of a cold analyze", peak)
	disk, err := m.diskBytes()
	printBytes("size of .cascade", disk)
	return err
}

func (m *measurement) oneShot() error {
	return m.timeCommand("one-shot impact, nothing changed", 15, func() *exec.Cmd {
		return m.command("impact", m.target)
	})
}

func (m *measurement) gitStatus() error {
	if _, err := os.Stat(filepath.Join(m.root, ".git")); err != nil {
		return nil
	}
	return m.timeCommand("git status", 15, func() *exec.Cmd { return exec.Command("git", "-C", m.root, "status") })
}

func (m *measurement) serving(e *editor, idle bool) error {
	s, err := m.serve()
	if err != nil {
		return err
	}
	defer func() { _ = s.session.Close() }()
	unchanged, err := repeat(31, nil, func() error {
		return s.ask("impact", map[string]any{"target": m.target}, m.target)
	})
	if err != nil {
		return err
	}
	m.print("server: impact, nothing changed", unchanged.median())
	s.awaitQuiet() // a server warms its lanes when it starts
	if err := e.served(s); err != nil {
		return err
	}
	if idle {
		time.Sleep(2 * settle)
		s.awaitQuiet()
		before := cpuTime(s.pid)
		time.Sleep(time.Minute)
		fmt.Printf("  %-44s %8.2f %% of a core\n", "server: idle", 100*(cpuTime(s.pid)-before).Seconds()/60)
	}
	return nil
}

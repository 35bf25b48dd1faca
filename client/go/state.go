package main

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

const stateFormat = "stich.v1 go seat 1"

// The request id is all that a restarted bot needs: joining with it again returns the seat's token.
type state struct {
	Format    string `json:"format"`
	MatchID   string `json:"match_id"`
	RequestID string `json:"request_id"`
}

// requestID returns the id in the file, or else a fresh one, which it saves there first. Without a
// file's name, it saves nothing.
func requestID(file, matchID string) (string, error) {
	id, err := newUUID()
	if err != nil || file == "" {
		return id, err
	}
	content, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return id, save(file, state{Format: stateFormat, MatchID: matchID, RequestID: id})
	} else if err != nil {
		return "", err
	}
	var saved state
	if json.Unmarshal(content, &saved) != nil || saved.Format != stateFormat || saved.MatchID != matchID {
		return "", fmt.Errorf("%s is not this bot's file for match %s", file, matchID)
	}
	return saved.RequestID, nil
}

// save leaves the whole file, with mode 0600, or none.
func save(file string, s state) error {
	draft, err := os.CreateTemp(filepath.Dir(file), ".seat")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	defer draft.Close()
	if err := json.NewEncoder(draft).Encode(s); err != nil {
		return err
	}
	if err := draft.Sync(); err != nil {
		return err
	}
	return os.Rename(draft.Name(), file)
}

func newUUID() (string, error) {
	var b [16]byte
	if _, err := rand.Read(b[:]); err != nil {
		return "", err
	}
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:]), nil
}

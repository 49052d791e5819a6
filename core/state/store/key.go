package store

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
)

// A key comes from a file's random content and from when and where that file
// was made. Whoever plants the file chooses the first, but cannot foresee the rest.
type key struct {
	// GCM, given only data to authenticate, is several times as fast as a hash,
	// and every command checks the whole pack.
	mac       cipher.AEAD
	cacheName string
}

var errNoKey = errors.New("the store has no key")

func (s Store) readKey() (*key, error) {
	const largest = 1024
	path := s.path("key")
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > largest || !isFolder(s.dir) {
		return nil, errNoKey
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return newKey(append(content, birthOf(path)...))
}

func newKey(material []byte) (*key, error) {
	secret := sha256.Sum256(material)
	block, err := aes.NewCipher(secret[:16])
	if err != nil {
		return nil, err
	}
	mac, err := cipher.NewGCMWithRandomNonce(block)
	return &key{mac: mac, cacheName: hex.EncodeToString(secret[16:24])}, err
}

func (s Store) makeKey() (*key, error) {
	if err := removeAll(s.path("key")); err != nil {
		return nil, err
	}
	if err := replaceFile(s.path("key"), []byte(rand.Text())); err != nil {
		return nil, err
	}
	return s.readKey()
}

func (k *key) seal(data []byte) string { return hex.EncodeToString(k.mac.Seal(nil, nil, nil, data)) }

// vouches reports whether seal was made of data with this key. A nil key vouches for nothing.
func (k *key) vouches(seal string, data []byte) bool {
	tag, err := hex.DecodeString(seal)
	if k == nil || err != nil {
		return false
	}
	_, err = k.mac.Open(nil, nil, tag, data)
	return err == nil
}

package capture

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// A document is JSON too large to hold. The elements of its long arrays are taken one by one.
type document struct {
	*reader
	decoder *json.Decoder
	window  *window
	place   string
	har     harLog
}

// documents reads JSON values to the end of the input. Nothing says where to go on after a syntax error.
func (r *reader) documents(input io.Reader, place string) error {
	d := &document{reader: r, window: &window{input: input}, place: place}
	d.decoder = json.NewDecoder(d.window)
	var err error
	for err == nil && d.decoder.More() {
		err = d.object(true)
	}
	d.har.flush(r.sink)
	at := fmt.Sprintf("%s, byte %d", place, d.decoder.InputOffset())
	switch {
	case r.ctx.Err() != nil || d.window.err != nil:
		return errors.Join(r.ctx.Err(), d.window.err)
	case err == nil:
	case errors.Is(err, errTooLarge):
		r.malformed(at, errTooLarge)
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF):
		r.malformed(at, errCutShort)
	default:
		r.malformed(at, errors.New("it is not valid JSON, so what follows cannot be told apart"))
	}
	return nil
}

func (d *document) object(isOutermost bool) error {
	return d.within('{', func() error {
		key, err := d.decoder.Token()
		switch {
		case err != nil:
			return err
		case key == "log" && isOutermost:
			return d.object(false)
		case key == "resourceSpans" || key == "resource_spans":
			return d.each(d.resourceSpans)
		case key == "pages":
			return d.each(d.har.page)
		case key == "entries":
			d.records++
			return d.each(func(entry []byte) error { return d.har.entry(entry, d.sink) })
		}
		return d.decoder.Decode(new(json.RawMessage))
	})
}

func (d *document) each(read func([]byte) error) error {
	var element json.RawMessage
	return d.within('[', func() error {
		start := d.decoder.InputOffset()
		if err := d.decoder.Decode(&element); err != nil {
			return err
		}
		if err := read(element); err != nil {
			d.malformed(fmt.Sprintf("%s, byte %d", d.place, start), err)
		}
		return d.ctx.Err()
	})
}

// within reads an object or array, and calls member for each of its members. Null is an empty one.
func (d *document) within(open json.Delim, member func() error) error {
	token, err := d.decoder.Token()
	if err != nil || token == nil {
		return err
	}
	if token != open {
		return errNotJSON
	}
	for d.decoder.More() {
		d.window.taken = 0
		if err := member(); err != nil {
			return err
		}
	}
	_, err = d.decoder.Token()
	return err
}

// A window fails a read that would take one member past maxRecordBytes.
type window struct {
	input io.Reader
	taken int
	// err is that of the input itself.
	err error
}

func (w *window) Read(p []byte) (int, error) {
	if w.taken > maxRecordBytes {
		return 0, errTooLarge
	}
	n, err := w.input.Read(p)
	w.taken, w.err = w.taken+n, ignoreEnd(err)
	return n, err
}

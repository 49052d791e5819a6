package capture

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
)

// A Request is one that a browser sent. Its addresses have no query and no credentials.
type Request struct {
	Method string
	URL    *url.URL
	// Page is the address that the tab was loaded at, and Referrer that of the Referer header. Either may be nil.
	Page, Referrer *url.URL
	// HidesReferrer says that the browser's headers were recorded, and that a policy kept Referer out of them.
	HidesReferrer bool
	// Navigates says that it loads a page, and Fetches that a script sent it or that it carries data.
	Navigates, Fetches bool
}

type harEntry struct {
	PageRef      string `json:"pageref"`
	ResourceType string `json:"_resourceType"`
	Request      struct {
		Method, URL string
		Headers     []struct{ Name, Value string }
	}
	Response struct {
		Content struct{ MimeType string }
	}
}

// A harLog ties entries to their pages. Most browsers list the pages first, but nothing makes them.
type harLog struct {
	// pages holds the address of each, which is nil while its title is no address and no entry has loaded it.
	pages   map[string]*url.URL
	waiting []waitingRequest
}

type waitingRequest struct {
	*Request
	page string
}

func (h *harLog) page(element []byte) error {
	var page struct{ ID, Title string }
	if json.Unmarshal(element, &page) != nil {
		return errors.New("it is no page of a HAR file")
	}
	if h.pages == nil {
		h.pages = map[string]*url.URL{}
	}
	h.pages[page.ID] = parseAddress(page.Title)
	return nil
}

func (h *harLog) entry(element []byte, sink Sink) error {
	var entry harEntry
	if json.Unmarshal(element, &entry) != nil || entry.Request.Method == "" || entry.Request.URL == "" {
		return errors.New("it is no entry of a HAR file")
	}
	request := &Request{Method: strings.ToUpper(entry.Request.Method), URL: parseAddress(entry.Request.URL)}
	if request.URL == nil {
		return nil // as for data: and ws:
	}
	destination, hasHeaders := entry.ResourceType, false
	for _, header := range entry.Request.Headers {
		switch strings.ToLower(header.Name) {
		case "referer":
			request.Referrer = parseAddress(header.Value)
		case "sec-fetch-dest":
			destination = header.Value
		case "user-agent":
			hasHeaders = true
		}
	}
	request.HidesReferrer = hasHeaders && request.Referrer == nil
	mimeType := entry.Response.Content.MimeType
	request.Navigates = destination == "document" || destination == "" && strings.HasPrefix(mimeType, "text/html")
	request.Fetches = destination == "xhr" || destination == "fetch" || destination == "empty" ||
		request.Method != http.MethodGet || destination == "" && strings.Contains(mimeType, "json")
	if h.pages == nil && entry.PageRef != "" {
		h.waiting = append(h.waiting, waitingRequest{request, entry.PageRef})
	} else {
		h.send(request, entry.PageRef, sink)
	}
	return nil
}

func (h *harLog) send(request *Request, page string, sink Sink) {
	if h.pages[page] == nil && request.Navigates && page != "" {
		h.pages[page] = request.URL
	}
	request.Page = h.pages[page]
	sink.Request(request)
}

func (h *harLog) flush(sink Sink) {
	if h.pages == nil {
		h.pages = map[string]*url.URL{}
	}
	for _, waiting := range h.waiting {
		h.send(waiting.Request, waiting.page, sink)
	}
}

// parseAddress returns nil for anything but an address on the web.
func parseAddress(text string) *url.URL {
	address, err := url.Parse(text)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return nil
	}
	address.User, address.RawQuery, address.RawFragment = nil, "", ""
	address.Fragment, _, _ = strings.Cut(address.Fragment, "?")
	return address
}

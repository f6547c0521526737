package main

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
)

const homePath = "/dav/calendars/ann/"

// A fakeServer is a CalDAV server with the habits of various real ones.
type fakeServer struct {
	// rewrite, if set, alters each file that is stored.
	rewrite func(string) string
	// noETags leaves the header out of every reply.
	noETags bool
	// intercept, if set, may answer a request in the server's place.
	intercept func(http.ResponseWriter, *http.Request) bool

	mu     sync.Mutex
	files  map[string]string
	writes int
}

func (s *fakeServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.intercept != nil && s.intercept(w, r) {
		return
	}
	if user, password, _ := r.BasicAuth(); user != "ann" || password != "secret" {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	if r.Method == "PROPFIND" {
		s.propfind(w, r)
		return
	}
	file, exists := s.files[r.URL.Path]
	etag := `"` + hash(file) + `"`
	switch match := r.Header.Get("If-Match"); {
	case !exists && r.Method != http.MethodPut:
		http.NotFound(w, r)
	case match != "" && match != etag, exists && r.Header.Get("If-None-Match") == "*":
		w.WriteHeader(http.StatusPreconditionFailed)
	case r.Method == http.MethodGet:
		if !s.noETags {
			w.Header().Set("ETag", etag)
		}
		fmt.Fprint(w, file)
	case r.Method == http.MethodDelete:
		delete(s.files, r.URL.Path)
	default:
		body, _ := io.ReadAll(r.Body)
		if file = string(body); s.rewrite != nil {
			file = s.rewrite(file)
		} else if !s.noETags {
			w.Header().Set("ETag", `"`+hash(file)+`"`)
		}
		if s.files == nil {
			s.files = make(map[string]string)
		}
		s.files[r.URL.Path] = file
		s.writes++
		w.WriteHeader(http.StatusCreated)
	}
}

func (s *fakeServer) propfind(w http.ResponseWriter, r *http.Request) {
	response := func(path, props string) string {
		return "<response><href>" + path + "</href><propstat><prop>" + props + "</prop><status>HTTP/1.1 200 OK</status></propstat></response>"
	}
	calendar := func(name, component string) string {
		return response(homePath+strings.ToLower(name)+"/", "<resourcetype><collection/><c:calendar/></resourcetype><displayname>"+name+
			`</displayname><c:supported-calendar-component-set><c:comp name="`+component+`"/></c:supported-calendar-component-set>`)
	}
	const folder = "<resourcetype><collection/></resourcetype>"
	var body string
	switch r.URL.Path {
	case "/.well-known/caldav":
		http.Redirect(w, r, "/dav/", http.StatusMovedPermanently)
		return
	case "/dav/":
		body = response(r.URL.Path, folder+"<current-user-principal><href>/dav/ann/</href></current-user-principal>")
	case "/dav/ann/":
		body = response(r.URL.Path, folder+"<c:calendar-home-set><href>"+homePath+"</href></c:calendar-home-set>")
	case homePath:
		if body = response(r.URL.Path, folder); r.Header.Get("Depth") == "1" {
			body += calendar("Tasks", "VTODO") + calendar("Home", "VEVENT") + calendar("Work", "VEVENT")
		}
	case homePath + "work/":
		body = calendar("Work", "VEVENT")
	default:
		http.NotFound(w, r)
		return
	}
	w.WriteHeader(http.StatusMultiStatus)
	fmt.Fprint(w, `<multistatus xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav">`+body+"</multistatus>")
}

// held returns the path and content of each file.
func (s *fakeServer) held() (all []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for path, file := range s.files {
		all = append(all, path+"\n"+file)
	}
	return all
}

// edit does what a user does in their calendar. With no new text it deletes.
func (s *fakeServer) edit(from, to string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for path, file := range s.files {
		if s.files[path] = strings.ReplaceAll(file, from, to); to == "" {
			delete(s.files, path)
		}
	}
}

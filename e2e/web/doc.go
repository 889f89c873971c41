// Package web has the scenarios of the phone page: in headless Chromium at a phone's size, and at its socket.
package web

package devices_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/client/web/devices"
)

func add(t *testing.T, folder devices.Folder, name string) (devices.Token, devices.Device) {
	t.Helper()
	token, device, err := folder.Add(name)
	if err != nil {
		t.Fatal(err)
	}
	return token, device
}

func TestATokenAdmitsItsOwnDeviceUntilThatIsRevoked(t *testing.T) {
	t.Parallel()
	folder := devices.Folder(filepath.Join(t.TempDir(), "devices"))
	if _, err := folder.Admit(""); !errors.Is(err, devices.ErrUnknown) {
		t.Errorf("with no folder: %v", err)
	}
	first, _ := add(t, folder, "Pixel")
	second, other := add(t, folder, "PIXEL")
	admitted, err := folder.Admit(first)
	if err != nil || admitted.Name != "Pixel" || other.Name != "PIXEL 2" || admitted.Check() != nil {
		t.Fatalf("got %+v, %+v and %v", admitted, other, err)
	}
	if found, err := folder.Find(other.ID[:6]); err != nil || found.Name != other.Name {
		t.Errorf("by its id: %+v and %v", found, err)
	}

	found, err := folder.Find("pixel")
	if err == nil {
		err = found.Revoke()
	}
	if _, again := folder.Admit(first); err != nil || !errors.Is(again, devices.ErrUnknown) || !errors.Is(admitted.Check(), devices.ErrUnknown) {
		t.Errorf("after revoking (%v): %v and %v", err, again, admitted.Check())
	}
	if _, err := folder.Admit(second); err != nil {
		t.Errorf("the other device: %v", err)
	}
}

func TestADamagedFileAdmitsNobodyAndCanBeRevoked(t *testing.T) {
	t.Parallel()
	for _, content := range []string{"", "{}", "null", `{"name":`, strings.Repeat(" ", 1<<20)} {
		folder := devices.Folder(t.TempDir())
		token, device := add(t, folder, "Pixel")
		files, _ := filepath.Glob(filepath.Join(string(folder), "*"))
		if err := errors.Join(os.WriteFile(files[0], []byte(content), 0o600), os.WriteFile(filepath.Join(string(folder), "a.json"), nil, 0o600)); err != nil {
			t.Fatal(err)
		}
		if _, err := folder.Admit(token); err == nil || !strings.Contains(err.Error(), "revoke it") {
			t.Errorf("%.10q: got %v", content, err)
		}
		if all, err := folder.List(); err != nil || len(all) != 1 || all[0].ID != device.ID || all[0].Revoke() != nil || device.Check() == nil {
			t.Errorf("%.10q: the list is %+v, with %v", content, all, err)
		}
	}
}

func TestANameIsOneShortLine(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{
		" Zoë’s\u00a0 phone\n": "Zoë’s phone", strings.Repeat("📱", 40): strings.Repeat("📱", 40),
		" ": "", strings.Repeat("x", 41): "", "a\u202eb": "", "\x1b[2J": "", "\xff": "",
	} {
		if got, err := devices.CleanName(name); got != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q and %v", name, got, err)
		}
	}
}

package changed

import "testing"

func TestFilesOfOneNameAreToldApart(t *testing.T) {
	files := []string{"src/sql/store/user.ts", "src/mongo/store/user.ts", "src/cart.ts", "src/home/index.vue"}
	for i, want := range []string{"sql/store/user.ts", "mongo/store/user.ts", "cart.ts", "home/index.vue"} {
		if got := nameAmong(files[i], files); got != want {
			t.Errorf("%s is called %s, want %s", files[i], got, want)
		}
	}
}

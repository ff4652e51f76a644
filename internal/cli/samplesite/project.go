package samplesite

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"
)

const (
	manifest = `{"name": "sample-shop", "dependencies": {"botscent": "^1.0.1", "next": "^16.1.0"}}` + "\n"
	guard    = `import { NextResponse, type NextRequest } from 'next/server'

function guardAdmin(request: NextRequest) {
  const closed = request.nextUrl.pathname.startsWith('/admin') && !request.cookies.has('session')
  return closed ? NextResponse.redirect(new URL('/sign-in', request.url)) : NextResponse.next()
}

`
	originalProxy = guard + "export const proxy = guardAdmin\n"
	wrappedProxy  = "import { withBotscent } from 'botscent/next'\n" + guard + "export const proxy = withBotscent(guardAdmin, { transport: 'always' })\n"
	replacedProxy = "export { proxy } from 'botscent/next'\n"
)

// WriteProject makes a Next.js project in dir: its own proxy is committed, and the install is not yet.
func (s Sample) WriteProject(dir string) error {
	write := func(name, content string) error {
		return os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600)
	}
	return errors.Join(
		os.MkdirAll(dir, 0o700),
		write("package.json", manifest),
		write("proxy.ts", s.proxy),
		write("instrumentation-client.ts", "import 'botscent/auto'\n"),
		commit(dir, [][2]string{{"package.json", manifest}, {"proxy.ts", originalProxy}}),
	)
}

// commit writes a repository with one commit of these names and contents, which must be sorted.
// It uses go-git's storage, so that the demo needs no git program. It words the objects itself, since
// go-git's package for them brings OpenPGP into every start of the command.
func commit(dir string, files [][2]string) error {
	storage := filesystem.NewStorage(osfs.New(filepath.Join(dir, ".git")), cache.NewObjectLRUDefault())
	failure := storage.Init()
	store := func(kind plumbing.ObjectType, content string) plumbing.Hash {
		encoded := &plumbing.MemoryObject{}
		encoded.SetType(kind)
		_, writeErr := encoded.Write([]byte(content))
		hash, err := storage.SetEncodedObject(encoded)
		failure = errors.Join(failure, writeErr, err)
		return hash
	}
	var tree string
	for _, file := range files {
		blob := store(plumbing.BlobObject, file[1])
		tree += "100644 " + file[0] + "\x00" + string(blob[:])
	}
	const author = "botscent demo <> 0 +0000"
	head := store(plumbing.CommitObject, fmt.Sprintf("tree %s\nauthor %s\ncommitter %[2]s\n\nGuard the admin pages\n", store(plumbing.TreeObject, tree), author))
	return errors.Join(failure,
		storage.SetReference(plumbing.NewHashReference(plumbing.Main, head)),
		storage.SetReference(plumbing.NewSymbolicReference(plumbing.HEAD, plumbing.Main)))
}

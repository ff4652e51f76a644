package samplesite

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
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
// It uses go-git's storage, so that the demo needs no git program.
func commit(dir string, files [][2]string) error {
	storage := filesystem.NewStorage(osfs.New(filepath.Join(dir, ".git")), cache.NewObjectLRUDefault())
	failure := storage.Init()
	store := func(encode func(plumbing.EncodedObject) error) plumbing.Hash {
		encoded := &plumbing.MemoryObject{}
		encodeErr := encode(encoded)
		hash, err := storage.SetEncodedObject(encoded)
		failure = errors.Join(failure, encodeErr, err)
		return hash
	}
	var tree object.Tree
	for _, file := range files {
		blob := store(func(encoded plumbing.EncodedObject) error {
			encoded.SetType(plumbing.BlobObject)
			writer, err := encoded.Writer()
			if err == nil {
				_, err = writer.Write([]byte(file[1]))
			}
			return err
		})
		tree.Entries = append(tree.Entries, object.TreeEntry{Name: file[0], Mode: filemode.Regular, Hash: blob})
	}
	author := object.Signature{Name: "botscent demo", When: time.Unix(0, 0).UTC()}
	first := object.Commit{Author: author, Committer: author, Message: "Guard the admin pages\n", TreeHash: store(tree.Encode)}
	head := store(first.Encode)
	return errors.Join(failure,
		storage.SetReference(plumbing.NewHashReference(plumbing.Main, head)),
		storage.SetReference(plumbing.NewSymbolicReference(plumbing.HEAD, plumbing.Main)))
}

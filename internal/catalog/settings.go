package catalog

import (
	"strings"

	"botscent/projectscan"
)

// configFile returns the first file with one of the stems and extensions, which are in the framework's own order; or "".
func configFile(f *projectscan.Folder, stems []string, extensions ...string) string {
	for _, stem := range stems {
		for _, extension := range extensions {
			if f.HasFile(stem + extension) {
				return stem + extension
			}
		}
	}
	return ""
}

// served reads a site's static folder and the path of its URLs. The folder is "" if it is off, or either is not known.
func served(folder projectscan.Setting, root, usual string, base projectscan.Setting) (static, urlPath string) {
	static, folderKnown := folder.Path(root, usual)
	urlPath, baseKnown := base.Text("/")
	if !folderKnown || !baseKnown || folder.MayBe("false") || strings.HasPrefix(static, "..") || strings.Contains(urlPath, "//") {
		return "", ""
	}
	return static, strings.TrimSuffix("/"+strings.Trim(urlPath, "./"), "/")
}

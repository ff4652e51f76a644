package action

import (
	"botscent/internal/base/wordset"
	"slices"
	"strings"
	"unicode"
)

// Two words that are one term are written here without their space.
var (
	signOutVerbs = wordset.Of(`logout signout logoff signoff endsession abmelden abmeldung ausloggen deconnexion déconnexion deconnecter déconnecter
		cerrarsesion cerrarsesión desconectar salir sair esci disconnetti uitloggen afmelden loggaut wyloguj выйти выход ログアウト 退出登录 登出 注销 로그아웃`)
	// strongVerbs are a command when they stand alone.
	strongVerbs = wordset.Of(`delete del remove destroy erase purge trash discard cancel confirm unsubscribe optout revoke deactivate disconnect
		unlink unfollow unpublish terminate impersonate upvote downvote löschen loeschen entfernen kündigen stornieren supprimer annuler
		eliminar borrar cancelar excluir elimina verwijderen usuń удалить 削除 删除`)
	// weakVerbs also name pages, so they are a command only with their object.
	weakVerbs = wordset.Of("add accept approve reject decline ban block clear close disable enable empty leave mark publish refund toggle vote")
	// objects are what a command is about.
	objects = wordset.Of(`account all basket booking cart comment data device entry file item member membership message order post profile
		record row session subscription user everything read wishlist email key token`)
	// fillers change nothing about a command.
	fillers = wordset.Of("a ajax api as btn button by do everywhere from id j link me my now of other se security spring sso the this to wp your")
	// proseMarks are in a title and not in a command.
	proseMarks = wordset.Of("how why what when where who guide tutorial explained policy faq vs")
)

// reading is how much some words sound like a command.
type reading int

const (
	prose reading = iota
	// doubtful is a verb with a few words that we do not know, as in "remove widget" and "cancel culture".
	doubtful
	// phrase is a verb with its object, as in "delete account", which can also head a help page.
	phrase
	// command is a verb alone.
	command
)

// wordsOf splits at all but letters and inside camelCase, and makes one word of two that are a verb together.
func wordsOf(text string) (words []string) {
	var spaced strings.Builder
	var last rune
	for _, letter := range text {
		if unicode.IsUpper(letter) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(letter))
		last = letter
	}
	for word := range strings.FieldsFuncSeq(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if at := len(words) - 1; at >= 0 && (signOutVerbs.Has(words[at]+word) || strongVerbs.Has(words[at]+word)) {
			words[at] += word
		} else {
			words = append(words, splitVerb(word)...)
		}
	}
	return words
}

// splitVerb takes apart a verb and its object that are written as one, as in deletepost and dologout.
func splitVerb(word string) []string {
	const longest = 24
	for at := 2; at < len(word) && len(word) <= longest; at++ {
		first, second := word[:at], word[at:]
		if isObject(second) && isStrong(first) || (first == "do" || isObject(first)) && isStrong(second) {
			return []string{first, second}
		}
	}
	return []string{word}
}

func isStrong(word string) bool { return signOutVerbs.Has(word) || strongVerbs.Has(word) }

func isObject(word string) bool { return objects.Has(strings.TrimSuffix(word, "s")) }

// read allows a doubtful command so many unknown words, all on one side of its verb.
func read(words []string, unknownWords int) reading {
	verb := slices.IndexFunc(words, isStrong)
	if verb < 0 {
		verb = slices.IndexFunc(words, weakVerbs.Has)
	}
	if verb < 0 || slices.ContainsFunc(words, proseMarks.Has) {
		return prose
	}
	unknown := func(side []string) int {
		return len(slices.DeleteFunc(slices.Clone(side), func(word string) bool { return isObject(word) || fillers.Has(word) || isStrong(word) }))
	}
	before, after, hasObject := unknown(words[:verb]), unknown(words[verb+1:]), slices.ContainsFunc(words, isObject)
	switch strong := isStrong(words[verb]); {
	case before+after == 0 && hasObject:
		return phrase
	case before+after == 0 && strong:
		return command
	case before+after == 0, strong && min(before, after) == 0 && before+after <= unknownWords:
		return doubtful
	default:
		return prose
	}
}

package rank

import (
	"strings"
	"sync"
)

// These lists describe English, not any catalog. They stand in for the word
// frequencies that a catalog of a few hundred short texts can't supply: there,
// "really" is as rare as "tide".

// stopWords are function words. They are neither indexed nor searched.
var stopWords = sync.OnceValue(func() map[string]bool {
	return setOf(strings.ToLower, `
		a an the this that these those each every either neither some any all both no none
		i me my mine myself we us our ours ourselves you your yours yourself yourselves
		he him his himself she her hers herself it its itself they them their theirs themselves
		who whom whose which what when where why how whether whatever whichever whenever wherever
		someone somebody something anyone anybody anything everyone everybody everything nothing
		am is are was were be been being have has had having do does did doing
		can cannot could may might must shall should will would ought
		i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he's she's it's
		they're they've they'd they'll that's there's here's what's who's where's how's when's let's
		isn't aren't wasn't weren't don't doesn't didn't haven't hasn't hadn't
		can't couldn't won't wouldn't shouldn't mustn't
		and or nor but so yet if then else than because although though while unless until since as
		of to in on at by for with without within from into onto upon about above below over under
		up down out off through throughout during before after between among across along around
		against toward towards via per beyond behind beside besides despite
		not only also too very just even still here there again ever such same other another own
		more most much many few less least quite rather however therefore thus etc please`)
})

// fillerTerms frame a request or advertise a skill, whatever its subject. They
// add a little to a hit, but make none while the query has other words.
var fillerTerms = sync.OnceValue(func() map[string]bool {
	return setOf(stem, `
		want need like wish hope try help assist assistance ask tell show give get got let make use using
		find look know see provide offer allow enable able possible go going come take put keep
		hello hi hey thanks thank kindly sorry yes ok okay sure
		information info detail thing stuff way kind sort lot bit one
		good great best better nice new specific specifically particular certain various different
		available relevant related regarding based including given well really actually
		agent assistant tool skill user`)
})

// commonTerms are everyday words that name no subject of their own.
var commonTerms = sync.OnceValue(func() map[string]bool {
	return setOf(stem, `
		accept access achieve add affect agree aim appear apply appreciate approach become begin believe
		bring build call carry cause change check choose compare complete consider contain continue cover
		create decide describe determine develop discover discuss enhance enjoy ensure enter expect explain
		explore feel fetch focus follow gain gather generate guide handle happen hear heard hold identify
		improve include increase inform interest involve learn leave list live love manage mean meet mention
		move obtain open perform pick prefer prepare present produce reach receive recommend recommendation
		remain request require retrieve return run say search seek seem select send set share specify start
		stay suggest support think turn understand update utilize wonder work
		ability account amount answer area aspect case content data day effect end example experience
		fact factor feature field form function group idea impact input insight issue item level matter
		method month name number option order output overview part people person place platform point
		problem process purpose quality question range reason resource result service side source state
		step subject system term time today topic type value variety week world year
		accurate additional advanced basic big certain clear common comprehensive current detailed easy
		effective efficient entire essential exact extensive fast first free full general high important
		key large last late latest little long low main major multiple necessary next old overall perfect
		personal popular potential powerful previous proper quick real recent right several short
		significant similar simple small special suitable top unique useful valuable whole wide
		two three four five six seven eight nine ten second third
		accomplish acquire adapt address adjust align assess associate assume attend attract avoid benefit
		capture cater combine commit conduct confirm consist contribute define deliver demonstrate depend
		emphasize encounter encourage engage establish evaluate examine exist expand extend face facilitate
		fit highlight implement incorporate indicate influence integrate intend interact introduce lack lead
		limit locate maintain maximize minimize modify occur outline participate place promote prove pursue
		realize reduce refer reflect rely represent respond reveal serve solve spend stand succeed
		advantage alternative attention basis category challenge choice circumstance component concept
		concern condition context criteria decision degree difference effort element extent goal instance
		knowledge manner moment nature opportunity outcome period perspective piece possibility preference
		presence principle requirement role scope section sense situation solution standard strategy
		structure technique version view
		amazing appropriate aware beautiful broad capable complex considerable convenient crucial curious
		difficult diverse due excellent familiar favorite future hard helpful ideal immediate individual
		initial innovative likely normal notable numerous ongoing optimal ordinary original past practical
		precise primary prior ready regular reliable seamless single strong sufficient thorough true typical
		upcoming vast worth
		almost already always away back currently easily especially far highly later maybe never now
		often once perhaps quickly simply sometimes soon together usually`)
})

func setOf(form func(string) string, list string) map[string]bool {
	set := map[string]bool{}
	for w := range strings.FieldsSeq(list) {
		set[form(w)] = true
	}
	return set
}

func isEveryday(term string) bool { return fillerTerms()[term] || commonTerms()[term] }

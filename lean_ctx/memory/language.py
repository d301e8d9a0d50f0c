"""What recall knows about words. Changing IRREGULAR changes the index's format."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


STOP_WORDS = _words(
    """a about above after again against all also am an and another any anything are as at be
    because been before being below between both but by can cannot could d did do does doing done
    down during each either else ever few for from further had has have having he her here hers
    herself him himself his how i if in into is it its itself just likely ll m many may me might
    more most much must my myself no nor not now of off on once only onto or other our ours
    ourselves out over own re really s same shall she should so some something such t than that
    the their theirs them themselves then there these they this those through to too toward
    towards under until up upon us ve very was we were what when where whether which while who
    whom whose why will with within would yet you your yours yourself yourselves
    我们 你们 他们 什么 为什 怎么 么样 如何 哪个 哪些 哪里 这个 那个 这些 那些 一个 一下 可以 是否
    请问 帮我 没有 不是 就是 还是 因为 所以 但是 如果 已经 现在"""
)
# A pair of characters with one of these in it straddles two words.
PARTICLES = "的了吗呢吧啊是在和与把被这那我你他她它们をはがにのでとも"

# Words that any request may hold. They say little about its subject.
GENERIC_WORDS = _words(
    """add ahead always back bad best better change check code come continue create current day
    describe error example explain feel file find fine first fix get give go good great happen
    hello help hey hi issue keep kind know last let like line look lot make mean mention need never
    new next ok okay old one please problem project put recently right run say see set show sort
    start still stuff sure take talk tell test thank thanks thing think time today try two type
    update use used using want way well work write yes
    使用 需要 问题 代码 文件 项目 修改 添加 继续 好的 谢谢 看看"""
)

# Forms that no suffix rule joins to their word.
IRREGULAR = {
    form: word
    for word, *forms in (
        group.split("/")
        for group in _words(
            """become/became begin/began/begun break/broke/broken bring/brought build/built
            buy/bought catch/caught child/children choose/chose/chosen/choice/choices come/came
            deal/dealt decide/decision/decisions draw/drew/drawn drink/drank/drunk
            drive/drove/driven eat/ate/eaten fail/failure/failures fall/fell/fallen feed/fed
            feel/felt fight/fought find/found fly/flew/flown foot/feet forget/forgot/forgotten
            freeze/froze/frozen get/got/gotten give/gave/given go/went/gone/goes grow/grew/grown
            hang/hung hear/heard hide/hid/hidden hold/held index/indices keep/kept know/knew/known
            lead/led learn/learnt leave/left lend/lent lose/lost make/made man/men mean/meant
            meet/met mouse/mice overwrite/overwrote/overwritten pay/paid person/people
            rebuild/rebuilt rewrite/rewrote/rewritten ride/rode/ridden rise/risen run/ran say/said
            see/saw/seen seek/sought sell/sold send/sent shoot/shot show/shown sing/sang/sung
            sit/sat sleep/slept speak/spoke/spoken spend/spent stand/stood steal/stole/stolen
            swim/swam/swum take/took/taken teach/taught tell/told think/thought
            throw/threw/thrown tooth/teeth understand/understood wake/woke/woken wear/wore/worn
            win/won woman/women write/wrote/written"""
        )
    )
    for form in forms
}

# (what a question asks for, what an answer to it tends to hold)
ANSWER_SIGNS = (
    (
        r"^\W*when\b|\bhow long\b|\b(?:what|which) (?:year|month|week|day|date|time)\b",
        r"\b(?:yesterday|today|tonight|tomorrow|ago|since|recently|weekend|(?:19|20)\d\d"
        r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:week|month|year)s?"
        r"|(?:last|next|this) (?:night|morning|spring|summer|autumn|fall|winter)"
        r"|january|february|march|april|june|july|august|september|october|november|december)\b",
    ),
    (r"\bwhy\b|\breason\b", r"\b(?:because|since|so that|due to|reason|why)\b"),
    (
        r"\bhow (?:many|much|old|big|large)\b",
        r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|twice|second|third)\b",
    ),
)

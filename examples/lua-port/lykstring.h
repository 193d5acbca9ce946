/*
** A shorter way through a search for a pattern. Included by lstrlib.c.
*/

#define isoptional(suffix) ((suffix) == '*' || (suffix) == '?' || (suffix) == '-')

/*
** The first place from 's' on where a match could begin, or the subject's end. 'match' has already
** been tried with 'p', so its first item is well formed.
*/
static const char *nextstart(MatchState *ms, const char *s, const char *p) {
  const char *ep;
  while (*p == '(' || *p == ')')
    p++;
  if (s >= ms->src_end || p == ms->p_end || *p == '$' ||
      (*p == L_ESC && (p[1] == 'b' || p[1] == 'f' || (p[1] >= '0' && p[1] <= '9'))))
    return s;
  ep = classend(ms, p);
  if (isoptional(*ep) && (ep[1] != '$' || ep + 2 != ms->p_end))
    return s;
  if (ep == p + 1 && *p != '.') {
    size_t plain = 1 + strcspn(ep, SPECIALS ")");
    s = lmemfind(s, (size_t)(ms->src_end - s), p, plain - isoptional(p[plain]));
    return s != NULL ? s : ms->src_end;
  }
  while (s < ms->src_end && !singlematch(ms, s, p, ep))
    s++;
  return s;
}

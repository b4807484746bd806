/**
 * The words that may start a function's name: verbs, the third-person forms of predicates, and the conventional prefixes
 * `to`, `on` and `with`. Add a standard programming verb when one is missing.
 */
export const VERBS = new Set(
  `to on with
  abort accept accepts acquire adapt add adjust adopt advance aggregate align allow allows analyze annotate append
  apply are ask assert assess assign attach attempt await backup begin belongs bind build bundle cache call calls
  can cancel capture catch check choose clamp classify clean clear clone close collapse collect combine commit
  compare compile complete compute concat configure confirm connect consume contains convert convolve copy count
  create cut declare declares decode decrease decrement deduplicate define delete depends deploy derive describe
  detect diagnose diff differs disable discard discover dispose does download draft drain draw drop dump edit emit
  enable encode end ends enqueue ensure enter equals escape estimate evaluate exceeds exclude execute exists exit
  expand expect expects explain export extend extends extract fail fetch fill filter find finish fit fix flatten
  flush fold follow format forward generate get grade group guess handle harvest has hash have hide highlight
  identify ignore implements import include includes increase increment indent index infer init initialize insert
  inspect install interrupt invoke involves is isolate iterate join judge keep kill launch limit link lint list
  listen load locate lock log look looks make map mark mask match matches may measure meets memoize mentions merge
  migrate mirror mount move must narrow needs normalize notify omit open order overlaps overlay override pack pad
  pair parse partition pass patch pause pick pin pipe plan poll pop post prefix prepare prepend print probe
  process prompt propagate propose prune publish push put qualify quantize query queue quote raise rank read reads
  rebase rebuild receive recheck record recover redact redirect reduce refers refresh register reinstall reject
  release reload relock remeasure remove rename render repair repeat replace replay report request require
  requires reserve reset resolve respond restart restore resume rethrow retry return returns reuse revert review
  revoke rewrite roll round run sample sanitize save scale scan schedule score scrub search seed select send
  serialize serve set shares shift should shuffle sign signal simulate skip sleep slice solve sort spawn spend
  split stage start starts stop store stream strip submit substitute subtract suggest sum summarize supports
  suppress swap sync take terminate test throw tokenize touch trace track transform translate traverse trim
  truncate trust try undo unescape uninstall unlock unpack unquote unregister unwrap update upgrade upload use
  uses validate verify visit wait walk withhold warn was watch were widen will wrap write`.split(/\s+/),
);

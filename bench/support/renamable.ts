// The kinds of symbol that a library can rename, as regular expressions. They are independent of lint's implementation.
const r = String.raw;

/** In `mention`, `localDeclaration` and `use`, NAME stands for the symbol's name. */
export interface SymbolKind {
  label: string;
  /** Whether it belongs to a class that has its file's name. */
  isMember?: boolean;
  /** Matches the library's files that declare and use it. */
  files: RegExp;
  /** Matches the subset of `files` that declares it. */
  declaredIn?: RegExp;
  /** Matches the name where the library declares it. */
  declaration: RegExp;
  /** Matches a reference to it in a skill's code. */
  mention: string;
  /** Matches an example's declaration of the same name, in which case the name does not refer to the library. */
  localDeclaration?: string;
  /** Matches what a rename changes in the library. The default is every occurrence of the word. */
  use?: string;
}

const PHP = /\.php$/;
export const SCRIPT = /\.[cm]?[jt]sx?$/;
const KEYWORD = 'type|string|number|object|enum|async|from|default|delete|export|import|interface|module|namespace';
/** A member may be called `type`, and `import type` must survive its rename. */
const UNLESS_KEYWORD = r`(?<![\w/-])(?=NAME(?![\w/-]))(?:(?<=[.'"])|(?=\w+\??:)|(?!(?:${KEYWORD})\b))NAME`;

export const KINDS: SymbolKind[] = [
  {
    label: 'PHP class',
    files: PHP,
    declaration: /(?<=^(?:final |abstract |readonly )*(?:class|interface|trait|enum) )\w+/gm,
    mention: r`(?<![\w$>:'"/ -]|\w )NAME(?![\w\\./-])|(?<=(?:new|extends|implements|instanceof|use|[,:=(>|]) )NAME(?![\w\\./-])`,
    localDeclaration: r`\b(?:class|interface|trait|enum) NAME\b`,
    use: r`(?<![$>\w]|::|^namespace .*)NAME(?![\w\\])`,
  },
  {
    label: 'PHP method',
    isMember: true,
    files: PHP,
    declaration: /(?<=^\s+(?:\w+ )*(?:public|protected) (?:static )?function )(?!__)\w+/gm,
    mention: r`(?:->|::|^)NAME\(`,
    localDeclaration: r`function NAME\(`,
    use: r`(?<=->|::|function |@method .*\b)NAME(?=\()`,
  },
  {
    label: 'PHP constant',
    files: PHP,
    declaration: /(?<=^\s+(?:(?:final )?(?:public )?const(?: \w+)?|case) )\w+(?= =|;)/gm,
    mention: r`::NAME\b(?!\()`,
    localDeclaration: r`(?:const|case) NAME\b`,
    use: r`(?<=::|const (?:\w+ )?|case )NAME\b(?!\()`,
  },
  {
    label: 'PHP function',
    files: PHP,
    declaration: /(?<=^(?: {4})?function )\w+/gm,
    mention: r`(?<![\w$>:.]|new )NAME\(`,
    localDeclaration: r`function NAME\(`,
    use: r`(?<![\w$>:]|(?:public|protected|private|static) function )NAME(?=\()|(?<=use function [\w\\]+\\)NAME\b`,
  },
  {
    label: 'PHP parameter',
    files: PHP,
    declaration: /(?<=public (?:static )?function \w+\([^{;]{0,1500}\$)\w+/g,
    mention: r`(?<=[(,]\s*)NAME: (?![^\n]*=>)`,
    use: r`(?<=\$)NAME\b`,
  },
  {
    label: 'PHP property',
    isMember: true,
    files: PHP,
    declaration: /(?<=\bpublic (?:readonly |static )*[\w?|\\]+ \$)\w+/g,
    mention: r`(?<!\$this)->NAME\b(?!\()`,
    localDeclaration: r`(?:public|protected|private) [\w?|\\ ]*\$NAME\b`,
    use: r`(?<=\$|->)NAME\b(?!\()`,
  },
  {
    label: 'console command',
    files: PHP,
    declaration: /(?<=(?:\$signature|\$name|\$defaultName) = ['"]|AsCommand\((?:\s*name: )?['"])[\w-]+(?::[\w-]+)+/g,
    mention: r`(?:artisan|console) NAME(?![\w:-])`,
    use: r`(?<=['"])NAME(?![\w:-])`,
  },
  {
    label: 'config key',
    files: PHP,
    declaredIn: /(?:^|\/)config\/[^/]+\.php$/,
    declaration: /(?<=^\s*')\w+(?=' =>)/gm,
    mention: r`(?<=config\('[\w.-]+\.)NAME\b|^\s*'NAME' =>`,
    use: r`(?<=')NAME(?=' =>)|(?<=['"]\w[\w.-]*\.)NAME(?=['".])`,
  },
  {
    label: 'TypeScript export',
    files: SCRIPT,
    declaration: /(?<=^export (?:declare |abstract |async )*(?:function\*?|class|const|interface|type|enum) )\w+/gm,
    mention: r`\bNAME\b(?<=import (?:type )?\{[^}]*)(?![^}]*\} from ['"](?:\.|[@~]/))`,
  },
  {
    label: 'TypeScript member',
    files: SCRIPT,
    declaration: /(?<=^ {2}(?:public |readonly |async |get )*)[a-z]\w{3,}(?=\??(?:: |\(|<))/gm,
    mention: r`(?<=[\w)\]]\??\.)NAME\b(?![./-]?['"\w])`,
    localDeclaration: r`(?:const|let|function) NAME\b`,
    use: UNLESS_KEYWORD,
  },
  {
    label: 'TypeScript option',
    files: SCRIPT,
    declaration:
      /(?<=^(?:export )?(?:interface|type) \w+(?:Options|Config|Props)\b[^}]{0,3000}\n {2})\w{4,}(?=\??: )/gm,
    mention: r`NAME(?:(?<=[{,]\s*NAME): |(?<=<[A-Z][^<>]* NAME)=)`,
    use: UNLESS_KEYWORD,
  },
];

export const compileNamePattern = (pattern: string, name: string): RegExp =>
  new RegExp(pattern.replaceAll('NAME', name), 'gm');

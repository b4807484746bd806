import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';

/**
 * Like those of neuron-core/neuron-ai, which average 15.9 KB in 650 lines and 45 paragraphs, with 72% in 29 snippets.
 * Three in eight have a character beyond Latin-1, which doubles their size in memory.
 */
const SKILL_BYTES = 15_500;
const WORDS = (
  'agent answer batch cache channel chunk client context document event failure handler history index message ' +
  'model node output payload prompt provider queue record request result retry schema score session source state ' +
  'step store stream task token tool value vector workflow'
).split(' ');

export interface NamedClass {
  name: string;
  method: string;
}

interface PickedClass extends NamedClass {
  shortName: string;
}

const GENERATED_CLASSES: NamedClass[] = WORDS.flatMap((area) =>
  WORDS.slice(0, 4).map((word) => ({
    name: `Benchkit\\${toCapitalized(area)}\\${toCapitalized(word)}${toCapitalized(area)}`,
    method: `with${toCapitalized(word)}`,
  })),
);

/** Writes `count` skills that show how to use `classes`. */
export function writeSkillSet(directory: string, count: number, classes: NamedClass[] = GENERATED_CLASSES): string {
  let seed = 1;
  const pickItem = <Item>(list: Item[]): Item => list[(seed = (seed * 48271) % 2147483647) % list.length]!;
  const pickWord = (): string => pickItem(WORDS);
  const generateSentence = (): string =>
    `The ${pickWord()} of a ${pickWord()} goes to the ${pickWord()} when its ${pickWord()} is ready.`;
  const pickClass = (): PickedClass => {
    const { name, method } = pickItem(classes);
    return { name, shortName: name.slice(name.lastIndexOf('\\') + 1), method };
  };

  for (let index = 0; index < count; index++) {
    const name = `bench-${pickWord()}-${index}`;
    const description = `Use this skill when ${Array.from({ length: 7 }, () => `the user needs a ${pickWord()} for the ${pickWord()} of a ${pickWord()}`).join(', or ')}.`;
    let text = `---\nname: ${name}\ndescription: ${description}\n---\n\n# Skill ${index} ${index % 8 < 3 ? '—' : '-'} ${pickWord()}\n\n`;
    while (text.length < SKILL_BYTES) {
      const parts = { a: pickClass(), b: pickClass(), pickWord, generateSentence };
      text += `## ${toCapitalized(pickWord())} and ${pickWord()}\n\n${pickItem(['', `${generateSentence()}\n\n`])}\`\`\`php\n${pickItem(SNIPPETS)(parts)}\n\`\`\`\n\n${pickItem(REMARKS)(parts)}`;
    }
    mkdirSync(path.join(directory, name), { recursive: true });
    writeFileSync(path.join(directory, name, 'SKILL.md'), text);
  }
  return directory;
}

type Template = (parts: {
  a: PickedClass;
  b: PickedClass;
  pickWord: () => string;
  generateSentence: () => string;
}) => string;

const SNIPPETS: Template[] = [
  ({ a, b, pickWord, generateSentence }) => `use ${a.name};
use ${b.name};

class My${toCapitalized(pickWord())}${toCapitalized(pickWord())} extends ${a.shortName}
{
    public function __construct(
        private string $${pickWord()}Name,
        private int $limit = 10,
    ) {
    }

    public function build(${b.shortName} $input): array
    {
        // ${generateSentence()}
        $items = [];

        foreach ($input->${b.method}($this->limit) as $key => $item) {
            if ($item === null) {
                continue;
            }

            $items[$key] = "{$key}: {$item}";
        }

        return $items;
    }
}`,
  ({ a, b, pickWord, generateSentence }) => `use ${a.name};

// ${generateSentence()}
$${pickWord()} = new ${a.shortName}(
    $_ENV['${pickWord().toUpperCase()}_KEY'],
    ['${pickWord()}' => 5, '${pickWord()}' => true],
);

$result = $${pickWord()}->${a.method}(new ${b.shortName}('${pickWord()}'));`,
  ({ a, pickWord, generateSentence }) => `public function test_${pickWord()}_keeps_${pickWord()}(): void
{
    $subject = new ${a.shortName}('${pickWord()}', '${generateSentence()}');

    $result = $subject
        ->${a.method}(fn (string $text): string => trim($text))
        ->get${toCapitalized(pickWord())}();

    $this->assertSame('${generateSentence()}', $result);
}`,
  ({ a, pickWord, generateSentence }) => `// ${generateSentence()}
$${pickWord()}->${a.method}(
    new ${a.shortName}('${pickWord()}', '${generateSentence()}')
);`,
];

const REMARKS: Template[] = [
  () => '',
  () => '',
  () => '',
  ({ a, b, generateSentence }) =>
    `**Key points:**\n- \`${a.shortName}\` - ${generateSentence()}\n- \`${b.shortName}\` - ${generateSentence()}\n- Call \`${a.method}()\` first\n\n`,
  ({ a, b, pickWord }) =>
    `| Method | Gives |\n|---|---|\n| \`${a.method}()\` | The ${pickWord()} |\n| \`${b.method}()\` | The ${pickWord()} |\n\n`,
];

function toCapitalized(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

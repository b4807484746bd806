import { createEmptyShape, getMemberKey, type ClassShape } from '../declarations/shapes.js';

const THROWABLE_METHODS = 'getCode getFile getLine getMessage getPrevious getTrace getTraceAsString __toString';

/**
 * The methods of external classes that libraries commonly inherit from. Any other external ancestor may have any
 * member, which disables the member check.
 */
const METHODS_BY_CLASS: Record<string, string> = {
  ...Object.fromEntries(
    'Throwable Exception Error DomainException InvalidArgumentException LogicException OutOfBoundsException RuntimeException UnexpectedValueException'
      .split(' ')
      .map((name) => [name, `__construct ${THROWABLE_METHODS}`]),
  ),
  'Illuminate\\Support\\Facades\\Facade':
    '__callStatic clearResolvedInstance clearResolvedInstances defaultAliases expects getFacadeAccessor getFacadeApplication getFacadeRoot isFake partialMock resolved resolveFacadeInstance setFacadeApplication shouldHaveReceived shouldNotHaveReceived shouldNotReceive shouldReceive spy swap',
  'Illuminate\\Queue\\SerializesModels': '__serialize __unserialize restoreModel',
  'Illuminate\\Support\\Traits\\Conditionable': 'unless when',
  'Illuminate\\Support\\Traits\\Dumpable': 'dd dump',
  'Illuminate\\Support\\Traits\\Macroable': 'flushMacros hasMacro macro mixin',
  'Illuminate\\Support\\Traits\\Tappable': 'tap',
};
/** Methods that return `$this` when called as examples call them. */
const FLUENT_METHODS = ['dump', 'tap', 'unless', 'when'];

const STUB_SHAPES = new Map(
  Object.entries(METHODS_BY_CLASS).map(([name, methods]) => {
    const shape = createEmptyShape(name, 'recalled', /\\(?:Traits|Queue)\\/.test(name) ? 'trait' : 'class');
    for (const method of methods.split(' ')) {
      shape.members.set(getMemberKey('method', method), {
        name: method,
        type: FLUENT_METHODS.includes(method) ? ['static'] : undefined,
      });
    }
    if (!name.includes('\\')) {
      for (const property of ['code', 'file', 'line', 'message'])
        shape.members.set(getMemberKey('property', property), { name: property });
    }
    return [name, shape];
  }),
);

export function getStubShapes(name: string): ClassShape[] {
  return [STUB_SHAPES.get(name) ?? []].flat();
}

/**
 * Whether the shape is a stub of a framework class. It may lack members: they vary by version, and packages add macros.
 */
export function isFrameworkStub({ origin, name }: ClassShape): boolean {
  return origin === 'recalled' && name.includes('\\');
}

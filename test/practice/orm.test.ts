import { describe } from 'vitest';
import { canRunSuite } from '../support/system.js';
import { php, createPracticeSuite } from './cases.js';

/** Recreates the two tables for each test, with three books and two authors. */
const BOOKS_PREAMBLE = php`
  use Bitrix\Main\{Entity, ORM, ORM\Fields, ORM\Query\Query, ORM\Query\Join, Type\Date, Type\DateTime, DB\SqlExpression};
  class AuthorTable extends Entity\DataManager {
    static function getTableName() { return 'author'; }
    static function getMap() { return [
      'ID' => ['data_type' => 'integer', 'primary' => true, 'autocomplete' => true],
      'NAME' => ['data_type' => 'string', 'required' => true],
      'BOOK' => ['data_type' => 'Book', 'reference' => ['=this.ID' => 'ref.AUTHOR_ID']],
    ]; }
  }
  class BookTable extends ORM\Data\DataManager {
    static function getTableName(): string { return 'book'; }
    static function getMap(): array { return [
      (new Fields\IntegerField('ID'))->configurePrimary()->configureAutocomplete(),
      new Entity\StringField('TITLE', ['required' => true, 'column_name' => 'NAME']),
      new Fields\IntegerField('AUTHOR_ID', ['nullable' => true]),
      new Fields\FloatField('PRICE', ['default_value' => 1.5]),
      new Fields\BooleanField('ACTIVE', ['values' => ['N', 'Y'], 'default_value' => fn () => true]),
      new Fields\DateField('PUBLISHED', ['nullable' => true]),
      new Fields\ExpressionField('DOUBLED', '%s * 2', ['PRICE']),
      new Fields\Relations\Reference('AUTHOR', AuthorTable::class, Join::on('this.AUTHOR_ID', 'ref.ID')),
      new Fields\Relations\OneToMany('REVIEWS', AuthorTable::class, 'BOOK'),
    ]; }
    static function withCheap(Query $query, $most) { $query->where('PRICE', '<=', $most); }
  }
  function table($map, $methods = '') {
    $GLOBALS['map'] = [new Fields\IntegerField('ID', ['primary' => true, 'autocomplete' => true]), ...$map];
    eval('namespace Acme\Shop; use Bitrix\Main\Entity; class OrderItemTable extends Entity\DataManager {
      static function getMap() { return $GLOBALS["map"]; }' . $methods . '}');
    rows('DROP TABLE IF EXISTS b_acme_shop_order_item');
    Entity\Base::getInstance('\Acme\Shop\OrderItem')->createDbTable();
    return Acme\Shop\OrderItemTable::class;
  }
  function ids($filter) { return implode(array_column(BookTable::getList(['filter' => $filter, 'order' => ['ID']])->fetchAll(), 'ID')); }
  function codes($result) { return array_map(fn ($error) => $error->getCode(), $result->getErrors()); }
  rows('DROP TABLE IF EXISTS author, book');
  AuthorTable::getEntity()->createDbTable();
  BookTable::getEntity()->createDbTable();
  AuthorTable::addMulti([['NAME' => 'Пушкин'], ['NAME' => 'Poe']]);
  BookTable::add(['TITLE' => 'Сказки', 'AUTHOR_ID' => 1, 'PRICE' => 10, 'PUBLISHED' => new Date('16.11.2002')]);
  BookTable::add(['TITLE' => "It's 100%", 'AUTHOR_ID' => 1, 'PRICE' => 20, 'ACTIVE' => false]);
  BookTable::add(['TITLE' => 'Raven']);`;

describe.runIf(canRunSuite('practice'))('the ORM of the practice kernel', () => {
  const { testResult, testGap } = createPracticeSuite(BOOKS_PREAMBLE);

  describe('tables', () => {
    testResult(
      'creates a column for each scalar field, in a table named after the class',
      php`table([new Fields\StringField('A', ['size' => 20]), new Fields\TextField('B', ['long' => true]),
          new Fields\DecimalField('C', ['precision' => 10, 'scale' => 2]), new Fields\DatetimeField('D', ['nullable' => true]),
          new Fields\StringField('E', ['unique' => true, 'validation' => fn () => [new Entity\Validator\Length(null, 5)]]),
          new Fields\ExpressionField('F', '1')]);
        return array_map(fn ($c) => trim("$c[Field] $c[Type] $c[Null] $c[Key]"), rows('SHOW COLUMNS FROM b_acme_shop_order_item'));`,
      [
        'ID int(11) NO PRI',
        'A varchar(20) NO',
        'B longtext NO',
        'C decimal(10,2) NO',
        'D datetime YES',
        'E varchar(5) NO UNI',
      ],
    );
    testResult(
      'fails to create a table twice, and drops it',
      php`$entity = BookTable::getEntity(); $again = thrown($entity->createDbTable(...));
        $entity->getConnection()->dropTable($entity->getDBTableName());
        return [$again, $entity->getConnection()->isTableExists('book')];`,
      ['Bitrix\\Main\\DB\\SqlQueryException', false],
    );
  });

  describe('writing', () => {
    testResult(
      'adds with defaults, updates by an expression and deletes',
      php`$id = BookTable::add(['TITLE' => 'New'])->getId();
        $changed = BookTable::update($id, ['PRICE' => new SqlExpression('?# + ?i', 'PRICE', '2; --')])->getAffectedRowsCount();
        BookTable::delete(1);
        return [$id, $changed, rows("SELECT NAME, PRICE, ACTIVE FROM book WHERE ID = $id"), ids([])];`,
      [4, 1, [{ NAME: 'New', PRICE: '3.5', ACTIVE: 'Y' }], '234'],
    );
    testResult(
      'refuses an empty required field, and throws for a field that is not writable',
      php`return [codes(BookTable::add([])), codes(BookTable::update(1, ['TITLE' => ''])), ids([]),
        thrown(fn () => BookTable::add(['TITLE' => 'a', 'NO' => 1])), thrown(fn () => BookTable::update(1, ['DOUBLED' => 1]))];`,
      [['BX_EMPTY_REQUIRED'], ['BX_EMPTY_REQUIRED'], '123', ...Array(2).fill('Bitrix\\Main\\ArgumentException')],
    );
    for (const [field, validValue, invalidValue] of [
      [
        php`(new Fields\StringField('V'))->addValidator(new Fields\Validators\LengthValidator(2, 3))`,
        `'ёжи'`,
        `'ёжик'`,
      ],
      [php`(new Fields\IntegerField('V'))->addValidator(new Fields\Validators\RangeValidator(18, 100))`, '18', '17'],
      [php`new Fields\StringField('V', ['format' => '/^a+$/'])`, `'aa'`, `'ab'`],
      [php`(new Fields\StringField('V'))->addValidator(new Entity\Validator\Unique())`, `'a'`, `'a'`],
      [
        php`(new Fields\IntegerField('V'))->addValidator(new Entity\Validator\Foreign(AuthorTable::getEntity()->getField('ID')))`,
        '2',
        '3',
      ],
      [php`new Fields\EnumField('V', ['values' => ['NEW', 'DONE']])`, `'DONE'`, `'LOST'`],
      [php`new Fields\BooleanField('V', ['values' => ['N', 'Y']])`, 'false', `'yes'`],
      [php`new Fields\DatetimeField('V')`, 'new DateTime()', `'2024-01-01 10:00:00'`],
      [
        php`new Fields\StringField('V', ['validation' => fn () => [fn ($value) => $value === 'a' ?: 'No']])`,
        `'a'`,
        `'b'`,
      ],
    ]) {
      testResult(
        `validates ${field}`,
        `$table = table([${field}]); return [codes($table::add(['V' => ${validValue}])), codes($table::add(['V' => ${invalidValue}]))];`,
        [[], ['BX_INVALID_VALUE']],
      );
    }
    testResult(
      'stores arrays, and modifies values on the way in and out',
      php`$table = table([new Fields\ArrayField('J'), new Fields\TextField('S', ['serialized' => true]),
          new Fields\StringField('M', ['save_data_modification' => fn () => ['strtoupper'], 'fetch_data_modification' => fn () => ['strrev']])]);
        $table::add(['J' => ['a' => 1], 'S' => [1], 'M' => 'ab']);
        return [rows('SELECT J, S, M FROM b_acme_shop_order_item')[0], $table::getRowById(1)];`,
      [
        { J: '{"a":1}', S: 'a:1:{i:0;i:1;}', M: 'AB' },
        { ID: '1', J: { a: 1 }, S: [1], M: 'BA' },
      ],
    );
    testResult(
      'supports a composite primary key',
      php`$table = table([new Fields\StringField('LID', ['primary' => true])]);
        $key = $table::add(['LID' => 'ru'])->getId(); $half = thrown(fn () => $table::delete(1));
        return [$key, $half, $table::delete($key)->isSuccess(), $table::getCount()];`,
      [{ ID: 1, LID: 'ru' }, 'Bitrix\\Main\\ArgumentException', true, 0],
    );
    testResult(
      "lets the table's own handlers change fields and refuse",
      php`$table = table([new Fields\StringField('A'), new Fields\StringField('B')], '
          static function onBeforeAdd(Entity\Event $event) { $result = new Entity\EventResult();
            $result->modifyFields(["A" => $event->getParameter("fields")["A"] . "!"]); $result->unsetFields(["B"]); return $result; }
          static function onBeforeDelete(Entity\Event $event) { $result = new Entity\EventResult();
            $result->addError(new Entity\EntityError("Kept")); return $result; }');
        $table::add(['A' => 'a', 'B' => 'b']);
        return [$table::delete(1)->getErrorMessages(), $table::getRowById(1)];`,
      [['Kept'], { ID: '1', A: 'a!', B: '' }],
    );
    testResult(
      'fires the nine events in order, also under their older names',
      php`$seen = []; $table = table([]);
        foreach (['Add', 'Update', 'Delete'] as $what) foreach (['OnBefore', 'On', 'OnAfter'] as $when)
          ORM\EventManager::getInstance()->addEventHandler($table, $when . $what, function () use (&$seen, $when, $what) { $seen[] = $when . $what; });
        Bitrix\Main\EventManager::getInstance()->addEventHandler('acme.shop', 'OrderItemOnAfterAdd', function ($event) use (&$seen) { $seen[] = $event->getParameter('id'); });
        $table::add([]); $table::update(1, []); $table::delete(1);
        return implode(' ', $seen);`,
      'OnBeforeAdd OnAdd 1 OnAfterAdd OnBeforeUpdate OnUpdate OnAfterUpdate OnBeforeDelete OnDelete OnAfterDelete',
    );
  });

  describe('reading', () => {
    const filters = {
      "['=ID' => 1]": '1',
      "['ID' => [1, 3]]": '13',
      "['!=ID' => 1]": '23',
      "['!AUTHOR_ID' => 1]": '3',
      "['>PRICE' => 1.5, '<=PRICE' => 10]": '1',
      "['><PRICE' => [10, 20]]": '12',
      "['!><PRICE' => [10, 20]]": '3',
      "['!@ID' => [1, 2]]": '3',
      "['@ID' => new SqlExpression('SELECT ID FROM author')]": '12',
      "['%TITLE' => '0%']": '2',
      "['!%TITLE' => '%']": '13',
      "['%=TITLE' => 'ска%']": '1',
      "['TITLE' => 'R_ven']": '3',
      "['=TITLE' => 'R_ven']": '',
      "['==AUTHOR_ID' => null]": '3',
      "['!==AUTHOR_ID' => null]": '12',
      "['=AUTHOR_ID' => false]": '3',
      "['=ACTIVE' => false]": '2',
      "['<PUBLISHED' => new Date()]": '1',
      "['=AUTHOR.NAME' => 'Пушкин', '>DOUBLED' => 20]": '2',
      "['=ACTIVE' => 'Y', ['LOGIC' => 'OR', '=ID' => 2, ['=ID' => 3]]]": '3',
      "Query::filter()->where('ACTIVE', true)->whereNotNull('AUTHOR_ID')": '1',
      "Query::filter()->logic('or')->where([['ID', 1], ['TITLE', 'like', 'R%']])": '13',
      "Query::filter()->whereNotIn('ID', [1])->whereBetween('PRICE', 0, 2)": '3',
      "Query::filter()->whereColumn('ID', 'AUTHOR_ID')": '1',
      "Query::filter()->whereExpr('%s = 5', [Query::expr()->length('TITLE')])": '3',
    };
    testResult(
      'filters by each documented operator',
      `return [${Object.keys(filters).map((filter) => `${JSON.stringify(filter)} => ids(${filter})`)}];`,
      filters,
    );
    testResult(
      'selects scalar fields by default, with dates as objects',
      php`$row = BookTable::getById(1)->fetch(); return [array_keys($row), $row['PUBLISHED']->format('Y-m-d'), BookTable::getRowById(9)];`,
      [['ID', 'TITLE', 'AUTHOR_ID', 'PRICE', 'ACTIVE', 'PUBLISHED'], '2002-11-16', null],
    );
    testResult(
      'renames, joins, orders, limits and counts',
      php`$result = BookTable::getList(['select' => ['T' => 'TITLE', 'BY_' => 'AUTHOR.*'], 'order' => ['PRICE' => 'desc'],
          'limit' => 1, 'offset' => 1, 'count_total' => true, 'cache' => ['ttl' => 60]]);
        return [$result->fetchAll(), $result->getCount()];`,
      [[{ T: 'Сказки', BY_ID: '1', BY_NAME: 'Пушкин' }], 3],
    );
    testResult(
      "finds a bare reference in the table's namespace, and names its fields by their whole path",
      php`$table = table(['SAME' => ['data_type' => 'OrderItem', 'reference' => ['=this.ID' => 'ref.ID']]]);
        $table::add([]); return $table::getRow(['select' => ['SAME.ID']]);`,
      { ACME_SHOP_ORDER_ITEM_SAME_ID: '1' },
    );
    testResult(
      'groups implicitly, and filters the groups',
      php`return AuthorTable::getList(['select' => ['NAME', 'CNT'], 'filter' => ['>CNT' => 1, '>ID' => 0],
        'runtime' => [new Fields\ExpressionField('CNT', 'COUNT(%s)', 'BOOK.ID')]])->fetchAll();`,
      [{ NAME: 'Пушкин', CNT: '2' }],
    );
    testResult(
      'builds a query step by step, with scopes',
      php`$table = table([], 'static function setDefaultScope($query) { $query->where("ID", ">", 1); }');
        $table::add([]); $table::add([]);
        return [BookTable::query()->addSelect(Query::expr()->max('DOUBLED'), 'MOST')->withCheap(10)->fetch(), $table::getCount()];`,
      [{ MOST: '20' }, 1],
    );
    testResult(
      'throws for a field that the map lacks',
      php`return thrown(fn () => ids(['=NO' => 1]));`,
      'Bitrix\\Main\\ArgumentException',
    );
  });

  describe('objects', () => {
    testResult(
      'reads typed values, and saves what was changed',
      php`$book = BookTable::query()->addSelect('ACTIVE')->addSelect('AUTHOR_ID')->where('ID', 2)->fetchObject();
        $read = [$book->getId(), $book->getActive(), $book['AUTHOR_ID'], $book->hasTitle()];
        $book->setActive(true)->save();
        return [...$read, ids(['=ACTIVE' => 'Y'])];`,
      [2, false, 1, false, '123'],
    );
    testResult(
      'creates, collects and deletes',
      php`$book = (new EO_Book())->setTitle('New')->setAuthor(EO_Author::wakeUp(2)); $book->save(); EO_Book::wakeUp(1)->delete();
        $books = BookTable::getList()->fetchCollection();
        return [$book->getId(), $book->getPrice(), $books->getIdList(), $books->getByPrimary(4)->getAuthorId()];`,
      [4, 1.5, [2, 3, 4], 2],
    );
  });

  describe('the connection', () => {
    testResult(
      'converts dates unless asked for the raw row',
      php`$read = fn () => Bitrix\Main\Application::getConnection()->query('SELECT PUBLISHED FROM book', 1);
        return [(string) $read()->fetch()['PUBLISHED'], $read()->fetchRaw()['PUBLISHED'], $DB->Query('SELECT PUBLISHED FROM book')->Fetch()['PUBLISHED']];`,
      ['16.11.2002', '2002-11-16', '2002-11-16'],
    );
    testResult(
      'adds without the columns that a table lacks, merges, and changes tables',
      php`$db = Bitrix\Main\Application::getConnection(); $db->add('author', ['NAME' => "O'Henry", 'NO' => 1]);
        $db->query($db->getSqlHelper()->prepareMerge('author', ['ID'], ['ID' => 2, 'NAME' => 'a'], ['NAME' => 'Edgar'])[0]);
        $before = $db->isIndexExists('book', ['PRICE']); $db->createIndex('book', 'ix', ['PRICE']); $db->dropColumn('book', 'ACTIVE');
        return [column('SELECT NAME FROM author'), $before, $db->isIndexExists('book', ['PRICE']), $db->getTableField('book', 'ACTIVE')];`,
      [['Пушкин', 'Edgar', "O'Henry"], false, true, null],
    );
    testResult(
      'rolls back a transaction with what was committed inside it',
      php`$DB->StartTransaction(); $DB->StartTransaction(); BookTable::delete(1); $DB->Commit(); $DB->Rollback(); return ids([]);`,
      '123',
    );
  });

  testGap('the parameter data_doubling', php`BookTable::getList(['data_doubling' => true]);`);
  testGap('the filter *TITLE', php`ids(['*TITLE' => 'a']);`);
  testGap('an empty list', php`ids(['=ID' => []]);`);
  testGap('the relation REVIEWS', php`BookTable::getList(['select' => ['REVIEWS.NAME']]);`);
  testGap('the relation AUTHOR', php`BookTable::getById(1)->fetchObject()->getAuthor();`);
  testGap('CryptoField', php`new Fields\CryptoField('A');`);
  testGap('DataManager::merge', php`BookTable::merge([], []);`);
  testGap('the field PASSWORD', php`Bitrix\Main\UserTable::getList(['select' => ['PASSWORD']]);`);
});

import { describe, expect, it } from 'vitest';
import { canRunSuite } from '../support/system.js';
import { php, createPracticeSuite } from './cases.js';

const PREAMBLE = php`
  use Bitrix\Main\{Application, Loader, UrlRewriter, Config\Configuration, Data\Cache, DI\ServiceLocator, Page\Asset, Type\Date, Type\DateTime};
  function module($id, $files) { foreach ($files as $name => $text) put("local/modules/$id/$name", $text); RegisterModule($id); }`;

describe.runIf(canRunSuite('practice'))('the services of the practice kernel', () => {
  const { testResult, testGap, request: runRequest } = createPracticeSuite(PREAMBLE);

  describe('settings and services', () => {
    it('saves a section for later requests, but not over a read-only one', async () => {
      await runRequest(`Configuration::setValue('acme', ['a' => 1]); Configuration::setValue('connections', []);`);
      const { result } = await runRequest(
        `return [Configuration::getValue('acme'), array_keys(Configuration::getValue('connections'))];`,
      );
      expect(result).toEqual([{ a: 1 }, ['default']]);
    });
    it('lets .settings_extra.php override a section', async () => {
      await runRequest(`put('bitrix/.settings_extra.php', '<?php return ["acme" => ["value" => "extra"]];');`);
      expect((await runRequest(`return Configuration::getValue('acme');`)).result).toBe('extra');
    });
    testResult(
      "reads a module's settings, and has its services once it is included",
      php`module('acme.di', ['.settings.php' => '<?php return ["own" => ["value" => 5], "services" => ["value" => [
          "acme.list" => ["className" => ArrayObject::class, "constructorParams" => fn () => [[1, 2]]],
          "acme.made" => ["constructor" => fn () => new stdClass()]]]];']);
        $services = ServiceLocator::getInstance(); $early = $services->has('acme.list'); Loader::includeModule('acme.di');
        return [Configuration::getInstance('acme.di')->get('own'), $early, count($services->get('acme.list')),
          $services->get('acme.made') === $services->get('acme.made')];`,
      [5, false, 2, true],
    );
    testResult(
      'autowires a class by its constructor, and throws for an unknown service',
      php`class Mailer { function __construct(public Countable $queue, public int $tries = 3) {} }
        $services = ServiceLocator::getInstance(); $services->addInstance(Countable::class, new ArrayObject([1]));
        try { $services->get('acme.none'); } catch (Psr\Container\NotFoundExceptionInterface) { return $services->get(Mailer::class); }`,
      { queue: { 0: 1 }, tries: 3 },
    );
    testGap('the service main.validation.service', `ServiceLocator::getInstance()->get('main.validation.service');`);
  });

  describe('the cache', () => {
    it('keeps values and output between requests, until it is cleaned', async () => {
      const requestCachedPage = (text: string, setupCode = '') =>
        runRequest(`${setupCode} $cache = Cache::createInstance();
          return [printed(function () use ($cache) { if ($cache->startDataCache(60, 'k', '/acme')) { echo '${text}'; $cache->endDataCache(['${text}']); } }), $cache->getVars()];`);
      await requestCachedPage('first');
      expect((await requestCachedPage('second')).result).toEqual(['first', ['first']]);
      expect((await requestCachedPage('third', 'BXClearCache(true);')).result).toEqual(['third', []]);
    });
    testResult(
      'cleans by key, directory and tag, and stores nothing that was aborted',
      php`$has = fn ($key) => (new CPHPCache())->InitCache(60, $key, $key);
        foreach (['key', 'dir', 'tag', 'aborted', 'kept'] as $key) {
          $cache = Cache::createInstance(); $cache->startDataCache(60, $key, $key);
          $CACHE_MANAGER->StartTagCache($key); $CACHE_MANAGER->RegisterTag($key); $CACHE_MANAGER->EndTagCache();
          $key === 'aborted' && $cache->abortDataCache(); $cache->endDataCache(1);
        }
        $cache->clean('key', 'key'); $cache->cleanDir('dir'); Application::getInstance()->getTaggedCache()->clearByTag('tag');
        return array_values(array_filter(['key', 'dir', 'tag', 'aborted', 'kept'], $has));`,
      ['kept'],
    );
    testResult(
      "drops a table's managed cache when the ORM changes it",
      php`$cache = Application::getInstance()->getManagedCache();
        $cache->read(60, 'users', 'orm_b_user') || $cache->set('users', [1]); $kept = $cache->get('users');
        Bitrix\Main\UserTable::update(1, ['NAME' => 'A']); return [$kept, $cache->read(60, 'users', 'orm_b_user')];`,
      [[1], false],
    );
  });

  describe('the head of a page', () => {
    testResult(
      'has each file once, and those of extensions after what they need',
      php`put('local/js/acme/cart/config.php', '<?php return ["js" => "./cart.js", "rel" => ["acme_base", "main.core"]];');
        CJSCore::RegisterExt('acme_base', ['js' => '/base.js', 'css' => '/base.css']); CJSCore::RegisterExt('unused', ['js' => '/no.js']);
        Bitrix\Main\UI\Extension::load('acme.cart'); $APPLICATION->AddHeadScript('/base.js'); Asset::getInstance()->addString('<meta>');
        return explode("\n", Asset::getInstance()->render());`,
      [
        '<link href="/base.css" rel="stylesheet">',
        '<meta>',
        '<script src="/base.js"></script>',
        '<script src="/local/js/acme/cart/cart.js"></script>',
      ],
    );
    testGap('JS extensions', `CJSCore::IsExtRegistered('jquery');`);
  });

  testResult(
    'adds a rewrite rule once, and leaves the stock file when it is deleted',
    php`$stock = file_get_contents('urlrewrite.php'); $rule = ['CONDITION' => '#^/a/(\d+)#', 'PATH' => '/a.php', 'ID' => 'acme:a'];
      UrlRewriter::add('s1', $rule); CUrlRewriter::Add($rule); UrlRewriter::update('s1', ['ID' => 'acme:a'], ['RULE' => 'ID=$1']);
      $rules = CUrlRewriter::GetList(['PATH' => '/a.php']); UrlRewriter::delete('s1', ['ID' => 'acme:a']);
      return [$rules, file_get_contents('urlrewrite.php') === $stock];`,
    [[{ CONDITION: '#^/a/(\\d+)#', RULE: 'ID=$1', ID: 'acme:a', PATH: '/a.php', SORT: 100 }], true],
  );
  testResult(
    'has a session, which is $_SESSION',
    php`$session = Application::getInstance()->getSession(); $session->set('a', 1); $session['b']['c'] = 2; $session->remove('a');
      Application::getInstance()->getLocalSession('cart')->set('price', 42);
      return [$_SESSION, $session->has('a'), Application::getInstance()->getLocalSession('cart')['price']];`,
    [{ b: { c: 2 } }, false, 42],
  );
  testResult(
    'collects errors',
    php`$service = new class implements Bitrix\Main\Errorable { use Bitrix\Main\ErrorableImplementation;
        function fail() { $this->errorCollection = new Bitrix\Main\ErrorCollection(); $this->errorCollection[] = new Bitrix\Main\Error('Нет', 'NO'); } };
      $before = $service->hasErrors(); $service->fail(); $result = (new Bitrix\Main\Result())->addErrors($service->getErrors());
      return [$before, $result->isSuccess(), "{$result->getError()}", $result->getErrorCollection()->getErrorByCode('OTHER'), "{$service->getErrorByCode('NO')}"];`,
    [false, false, 'Нет', null, 'Нет'],
  );
  testResult(
    "reads dates in the site's format",
    php`return [(string) new Date('25.11.2025 14:30:00'), (string) new DateTime('25.11.2025 14:30'), Date::isCorrect('31.02.2025'),
      DateTime::tryParse('2025-11-25'), (new Date('10.01.2025'))->getDiff(new Date('01.01.2025'))->days, date('Y-m-d', MakeTimeStamp('02.01.2025'))];`,
    ['25.11.2025', '25.11.2025 14:30:00', false, null, 9, '2025-01-02'],
  );
  testResult(
    "finds a module's messages in each language and each way",
    php`put('local/modules/acme.lang/lang/ru/a.php', '<?php $MESS["A"] = "Да";'); put('local/modules/acme.lang/lang/en/a.php', '<?php $MESS["A"] = "Yes";');
      $directory = realpath('local/modules/acme.lang'); Bitrix\Main\Localization\Loc::loadMessages("$directory/a.php"); IncludeModuleLangFile("$directory/a.php");
      return [GetMessage('A'), Bitrix\Main\Localization\Loc::getMessage('A', null, 'en'), $GLOBALS['MESS']['A'],
        GetLangFileName("$directory/lang/", '/a.php', 'de') === "$directory/lang/en/a.php"];`,
    ['Да', 'Yes', 'Да', true],
  );
  testResult(
    'writes values for scripts',
    php`return [CUtil::PhpToJSObject(['a' => [1, true], 'b' => "it's </script>"]), Bitrix\Main\Web\Json::encode('<'), thrown(fn () => Bitrix\Main\Web\Json::decode('{'))];`,
    [php`{'a':['1',true],'b':'it\'s <\/script>'}`, '"\\u003C"', 'Bitrix\\Main\\ArgumentException'],
  );
  testResult(
    'changes the query of a URI, and keeps the cookies of a response',
    php`$APPLICATION->set_cookie('seen', 'Y');
      return [(new Bitrix\Main\Web\Uri('https://site:81/a?b=1&c=2#d'))->addParams(['e' => 'я'])->deleteParams(['b'])->getUri(),
        Bitrix\Main\Context::getCurrent()->getResponse()->getCookies()[0]->getValue()];`,
    ['https://site:81/a?c=2&e=%D1%8F#d', 'Y'],
  );
  testResult(
    'lets a controller be called as an object',
    php`$controller = new class extends Bitrix\Main\Engine\Controller { function sendAction() { $this->addError(new Bitrix\Main\Error('Нет')); } };
      $controller->sendAction(); return array_map('strval', $controller->getErrors());`,
    ['Нет'],
  );
  testGap('the network', php`(new Bitrix\Main\Web\HttpClient())->setTimeout(1)->get('http://127.0.0.1/');`);
  testGap('CIBlockType', `new CIBlockType();`);
  testGap('BaseProvider::getOptions', php`(new class extends Bitrix\UI\EntitySelector\BaseProvider {})->getOptions();`);
  testGap('CFileMan', `CModule::IncludeModule('fileman'); new CFileMan();`);
  testResult(
    'has included iblock once an admin page has its header',
    `require 'bitrix/modules/main/include/prolog_admin_after.php'; return class_exists('CIBlock');`,
    true,
  );
  testResult(
    'turns BB codes into HTML, and the rest into text',
    php`return (new CTextParser())->convertText('[b]<a>[/b] [URL=/a?b&c]тут[/URL]');`,
    '<b>&lt;a&gt;</b> <a href="/a?b&amp;c">тут</a>',
  );
  testGap('the BB code [quote]', `(new CTextParser())->convertText('[quote]a[/quote]');`);
  testResult(
    'names months and days in Russian',
    php`$time = new DateTime('03.02.2025'); return [FormatDate('l, j F Y \F', $time), FormatDate('f', $time), FormatDate('SHORT', $time)];`,
    ['Понедельник, 3 февраля 2025 F', 'Февраль', '03.02.2025'],
  );
  testResult(
    'handles paths, files and logs',
    php`Bitrix\Main\Diag\Debug::writeToFile('line', 'Name', 'upload/a.log');
      $file = new Bitrix\Main\IO\File(Bitrix\Main\IO\Path::combine(Loader::getDocumentRoot(), ['bitrix', '../upload/'], 'a.log'));
      $file->rename($file->getDirectoryName() . '/logs/b.txt');
      return [$file->getDirectory()->getName(), $file->getExtension(), $file->getContents()];`,
    ['logs', 'txt', 'Name:\nline\n'],
  );
  testResult(
    'handles text',
    php`return [check_email('Имя <a@example.com>'), check_email('a@'), htmlspecialcharsback('&lt;'), ToUpper('ёж'), randString(3, 'a'),
      array_map('bin2hex', Bitrix\Main\Text\Encoding::convertEncoding(['a' => 'я'], 'UTF-8', 'windows-1251'))];`,
    [true, false, '<', 'ЁЖ', 'aaa', { a: 'ff' }],
  );
  testResult(
    'removes a handler that was added for this request',
    php`$events = Bitrix\Main\EventManager::getInstance(); $key = $events->addEventHandler('acme', 'OnA', 'trim');
      $events->addEventHandler('acme', 'OnA', 'strlen'); $events->removeEventHandler('acme', 'OnA', $key);
      return array_column($events->findEventHandlers('acme', 'OnA'), 'CALLBACK');`,
    ['strlen'],
  );
  testGap('FormatDate', `FormatDate('x');`);
  testGap('Controller::run', php`(new Bitrix\Main\Engine\Controller())->run('send', []);`);
  it('runs a background job after the request', async () => {
    await runRequest(`Application::getInstance()->addBackgroundJob(fn ($name) => COption::SetOptionString('acme.job', $name, $GLOBALS['late']), ['seen']);
      $GLOBALS['late'] = 'after';`);
    expect((await runRequest(`return COption::GetOptionString('acme.job', 'seen');`)).result).toBe('after');
  });
  it('describes the request', async () => {
    const { result } = await runRequest(
      php`$request = Bitrix\Main\Context::getCurrent()->getRequest();
        return [$request['a'], $request->getQueryList()->toArray(), $request->isGet(), $request->getRequestedPage(), $request->getHttpHost(),
          $request->getServer()->getHttpHost(), $APPLICATION->GetCurDir(), $APPLICATION->GetCurPageParam('c=3', ['a'])];`,
      `$_GET = ['a' => '1', 'b' => '2']; $_SERVER += ['REQUEST_URI' => '/news/?a=1&b=2', 'REQUEST_METHOD' => 'GET', 'HTTP_HOST' => 'site:81'];`,
    );
    expect(result).toEqual([
      '1',
      { a: '1', b: '2' },
      true,
      '/news/index.php',
      'site',
      'site:81',
      '/news/',
      '/news/index.php?c=3&b=2',
    ]);
  });
});

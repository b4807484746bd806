<p>Здравствуйте, <?= $arParams['NAME'] ?>!</p>

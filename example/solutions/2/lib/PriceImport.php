<?php

declare(strict_types=1);

namespace Acme\Demo;

use Acme\Lib\Import\CsvReader;
use Bitrix\Main\Application;

final class PriceImport
{
    public static function run(): void
    {
        $connection = Application::getConnection();
        foreach ((new CsvReader('/upload/price.csv'))->rows() as $row) {
            $sku = $connection->getSqlHelper()->forSql($row['sku']);
            $price = (float) str_replace(',', '.', $row['price']);
            $connection->queryExecute("REPLACE INTO acme_demo_price (SKU, PRICE) VALUES ('$sku', $price)");
        }
    }
}

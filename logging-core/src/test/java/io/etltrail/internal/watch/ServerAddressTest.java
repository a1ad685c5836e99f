package io.etltrail.internal.watch;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerAddressTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql://DB.example:6432/shop?user=a@b&password=hush | postgresql://db.example:6432
            jdbc:postgresql://one,[::1]:5433/shop                         | postgresql://one,[::1]:5433
            jdbc:postgresql:shop?password=hush                            | postgresql
            jdbc:mysql://etl:hush@db/shop                                 | mysql://db
            jdbc:mysql://(host=db,password=hush)/shop                     | mysql
            jdbc:mariadb:sequential://one:3307,two/shop?password=hush     | mariadb://one:3307,two
            jdbc:sqlserver://db:1433;user=a@b;password={hu@sh}            | sqlserver://db:1433
            jdbc:sqlserver://db\\sales;password=hush                      | sqlserver://db\\sales
            jdbc:oracle:thin:etl/hush@db:1521:orcl                        | oracle://db:1521
            jdbc:oracle:thin:@//db:1522/sales                             | oracle://db:1522
            jdbc:oracle:thin:@db:1521/sales?password=so@hush              | oracle
            jdbc:oracle:thin:etl/"so@hush?"@db:1521/sales                 | oracle
            jdbc:sqlite:file://localhost/my%20data/shop.db?key=hush       | sqlite:/my data/shop.db
            jdbc:h2:mem:shop;PASSWORD=hush                                | h2:mem:shop
            jdbc:sqlite::memory:                                          | sqlite::memory:
            jdbc:other:etl/hush                                           | other
            null                                                          | jdbc
            """)
    void keepsTheServerAndNoLogin(String url, String server) {
        assertThat(ServerAddress.of(url)).isEqualTo(server);
    }
}

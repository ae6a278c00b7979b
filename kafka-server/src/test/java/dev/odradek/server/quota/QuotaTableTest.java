package dev.odradek.server.quota;

import static dev.odradek.common.quota.ClientQuotaEntity.CLIENT_ID;
import static dev.odradek.common.quota.ClientQuotaEntity.USER;
import static dev.odradek.server.quota.Quota.CONSUMER_BYTE_RATE;
import static dev.odradek.server.quota.Quota.PRODUCER_BYTE_RATE;
import static dev.odradek.server.quota.QuotaTable.pair;
import static dev.odradek.server.quota.QuotaTable.single;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.common.quota.ClientQuotaEntity;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class QuotaTableTest {
    private final QuotaTable table = new QuotaTable();

    @Test
    void theMostSpecificEntryWins() {
        List<ClientQuotaEntity> order = List.of(
                pair("ann", "app"),
                pair("ann", null),
                single(USER, "ann"),
                pair(null, "app"),
                pair(null, null),
                single(USER, null),
                single(CLIENT_ID, "app"),
                single(CLIENT_ID, null));
        order.forEach(entity -> table.put(entity, Map.of(PRODUCER_BYTE_RATE, (double) order.indexOf(entity))));

        for (ClientQuotaEntity entity : order) {
            assertThat(table.forClient(PRODUCER_BYTE_RATE, "ann", "app").value())
                    .isEqualTo(order.indexOf(entity));
            table.put(entity, Map.of());
        }
        assertThat(table.isEmpty()).isTrue();
    }

    @Test
    void eachKindOfQuotaIsLookedUpByItself() {
        table.put(single(USER, "ann"), Map.of(PRODUCER_BYTE_RATE, 1.0));
        table.put(single(CLIENT_ID, null), Map.of(CONSUMER_BYTE_RATE, 2.0));

        assertThat(table.forClient(CONSUMER_BYTE_RATE, "ann", "app").value()).isEqualTo(2);
        assertThat(table.forClient(PRODUCER_BYTE_RATE, "bob", "app")).isNull();
    }

    @Test
    void aDefaultGivesEachItsOwnAndAUsersQuotaCoversAllItsClients() {
        table.put(single(USER, null), Map.of(PRODUCER_BYTE_RATE, 1.0));
        assertThat(sharedBy("ann", "a")).isEqualTo(sharedBy("ann", "b")).isNotEqualTo(sharedBy("bob", "a"));

        table.put(pair(null, null), Map.of(PRODUCER_BYTE_RATE, 1.0));
        assertThat(sharedBy("ann", "a")).isNotEqualTo(sharedBy("ann", "b"));
        assertThat(sharedBy("a/1:b", "c")).isNotEqualTo(sharedBy("a", "b/1:c"));
    }

    private String sharedBy(String user, String clientId) {
        return table.forClient(PRODUCER_BYTE_RATE, user, clientId).sharedBy();
    }
}

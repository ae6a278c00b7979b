package dev.odradek.clients.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.common.config.ConfigException;
import dev.odradek.common.serialization.Serializer;
import dev.odradek.common.serialization.StringDeserializer;
import dev.odradek.common.serialization.StringSerializer;
import dev.odradek.config.NamedClasses;
import dev.odradek.config.SettingTable;
import dev.odradek.network.HostPort;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;

class ClientSettingsTest {
    private static final SettingTable TABLE = ClientKeys.tableWith();

    private static ClientSettings with(String key, String value) {
        Map<String, String> given = new HashMap<>(Map.of("bootstrap.servers", "localhost:9092"));
        given.put(key, value);
        return new ClientSettings("producer", TABLE, given);
    }

    @Test
    void suggestsTheKeyThatWasProbablyMeant() {
        assertThat(with("request.timeout", "1").warnings(TABLE))
                .singleElement()
                .asString()
                .contains("Did you mean request.timeout.ms?");
    }

    @Test
    void saysThatAKeyOfApachesHasNoEffect() {
        assertThat(with("interceptor.classes", "a.B").warnings(TABLE))
                .singleElement()
                .asString()
                .contains("has no effect");
        assertThat(with("client.id", "me").warnings(TABLE)).isEmpty();
    }

    @Test
    void refusesAnUnknownSecurityProtocol() {
        assertThatThrownBy(() -> with("security.protocol", "TLS"))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("security.protocol");
    }

    @Test
    void refusesAnAddressWithoutAPort() {
        assertThatThrownBy(() -> with("bootstrap.servers", "a:1,localhost"))
                .hasMessageContainingAll("bootstrap.servers", "HOST:PORT");
    }

    @Test
    void readsTheDefaultsBehindAProperties() {
        Properties defaults = new Properties();
        defaults.put("bootstrap.servers", "PLAINTEXT://a:1 , b:2");

        var settings = new ClientSettings("producer", TABLE, new Properties(defaults));

        assertThat(settings.get(ClientKeys.BOOTSTRAP_SERVERS))
                .map(ClientKeys::address)
                .containsExactly(new HostPort("a", 1), new HostPort("b", 2));
    }

    @Test
    void apachesClassNamesSelectOurs() {
        assertThat(NamedClasses.instantiate(
                        "k", "org.apache.kafka.common.serialization.StringSerializer ", Serializer.class))
                .isInstanceOf(StringSerializer.class);
        assertThatThrownBy(() -> NamedClasses.instantiate("key.serializer", StringDeserializer.class, Serializer.class))
                .hasMessageContainingAll("key.serializer", "implements");
    }
}

package dev.odradek.common.serialization;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.odradek.common.errors.SerializationException;
import dev.odradek.common.utils.Bytes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class SerdesTest {
    public record Order(String item, int count) {}

    private static <T> void assertWritten(Serde<T> serde, T value, String hex) {
        assertThat(serde.serializer().serialize("t", value)).isEqualTo(bytes(hex));
        assertThat(serde.deserializer().deserialize("t", bytes(hex))).isEqualTo(value);
        assertThat(serde.serializer().serialize("t", null)).isNull();
        assertThat(serde.deserializer().deserialize("t", null)).isNull();
    }

    private static void assertRefused(Deserializer<?> deserializer, byte[] data) {
        assertThatThrownBy(() -> deserializer.deserialize("t", data)).isInstanceOf(SerializationException.class);
    }

    private static byte[] bytes(String hex) {
        return HexFormat.of().parseHex(hex.replace(" ", ""));
    }

    private static <T> Serde<List<T>> listOf(String innerSerde) {
        Serde<List<T>> serde = new Serdes.ListSerde<>();
        serde.configure(
                Map.of(
                        "default.list.value.serde.type",
                        LinkedList.class,
                        "default.list.value.serde.inner",
                        "org.apache.kafka.common.serialization.Serdes$" + innerSerde),
                false);
        return serde;
    }

    @Test
    void writesScalarsAsKafkaDoes() {
        assertWritten(Serdes.Short(), (short) -2, "fffe");
        assertWritten(Serdes.serdeFrom(Float.class), 1f, "3f800000");
        assertWritten(Serdes.Boolean(), true, "01");
        assertWritten(Serdes.Bytes(), new Bytes(bytes("00ff")), "00ff");
        assertWritten(Serdes.ByteBuffer(), ByteBuffer.wrap(bytes("010203"), 0, 2), "0102");
        assertWritten(
                Serdes.UUID(),
                new UUID(0, 1),
                "30303030303030302d303030302d303030302d303030302d303030303030303030303031");
    }

    @Test
    void writesListsWithAndWithoutItemLengths() {
        assertWritten(listOf("ShortSerde"), Arrays.asList((short) 7, null), "00 00000001 00000001 00000002 0007");
        assertWritten(listOf("StringSerde"), Arrays.asList(null, "a"), "01 00000002 ffffffff 00000001 61");
    }

    @Test
    void refusesBytesOfAnotherShape() {
        assertRefused(new BooleanDeserializer(), bytes("02"));
        assertRefused(new UUIDDeserializer(), bytes("61"));
        assertRefused(new VoidDeserializer(), bytes(""));
        assertRefused(listOf("StringSerde").deserializer(), bytes("01 00000001 7fffffff"));
        assertRefused(listOf("StringSerde").deserializer(), bytes("00 00000000 00000000"));
        assertRefused(new JsonDeserializer<>(), new StringSerializer().serialize("t", "{} trailing"));
    }

    @Test
    void readsJsonIntoTheConfiguredClassOrElseATree() {
        byte[] json = new JsonSerializer<Order>().serialize("t", new Order("tea", 2));
        var typed = new JsonDeserializer<Order>();
        typed.configure(Map.of("value.deserializer.type", Order.class.getName()), false);

        assertThat(typed.deserialize("t", json)).isEqualTo(new Order("tea", 2));
        assertThat(String.valueOf(new JsonDeserializer<JsonNode>().deserialize("t", json)))
                .isEqualTo("{\"item\":\"tea\",\"count\":2}");
    }
}

package dev.odradek.tests.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.MalformedMessageException;
import dev.odradek.protocol.Message;
import dev.odradek.protocol.Messages;
import dev.odradek.protocol.RequestHeader;
import dev.odradek.protocol.WireReader;
import dev.odradek.protocol.message.ApiKey;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.message.RequestHeaderData;
import org.apache.kafka.common.message.ResponseHeaderData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.MessageUtil;
import org.apache.kafka.common.protocol.types.RawTaggedField;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds every generated codec, at every version, against Apache Kafka 3.9.2's classes on random messages. */
class CodecCompatibilityTest {
    private static final int SEEDS = Integer.getInteger("odradek.codec.seeds", 25);
    private static final String APACHE_WIRE = "org.apache.kafka.common.message.";
    private static final String APACHE_STORED = "org.apache.kafka.coordinator.group.generated.";

    /** One message as both sides have it. */
    record Codec(Class<?> ours, Class<?> apaches) {
        static Codec of(String name, String apacheName) throws ClassNotFoundException {
            return new Codec(Class.forName("dev.odradek.protocol.message." + name), Class.forName(apacheName));
        }

        Message read(ByteBuf bytes, int version) throws Throwable {
            try {
                return (Message) ours.getMethod("read", WireReader.class, int.class)
                        .invoke(null, new WireReader(bytes), version);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }

        int apacheVersion(String constant) throws ReflectiveOperationException {
            return apaches.getField(constant).getShort(null);
        }

        @Override
        public String toString() {
            return ours.getSimpleName();
        }
    }

    /** One random message. It prints as what is needed to make it again. */
    record Sample(Codec codec, int version, long seed) {
        org.apache.kafka.common.protocol.Message message(boolean withUnknownTags) throws ReflectiveOperationException {
            return new RandomApacheMessages(seed, version, withUnknownTags).next(codec.apaches());
        }

        byte[] bytes(boolean withUnknownTags) throws ReflectiveOperationException {
            return apacheBytes(message(withUnknownTags), version);
        }

        Message read(byte[] bytes) throws Throwable {
            return codec.read(Unpooled.wrappedBuffer(bytes), version);
        }
    }

    static List<Codec> codecs() throws ClassNotFoundException {
        List<Codec> codecs = new ArrayList<>();
        for (ApiKey api : ApiKey.values()) {
            for (String name : List.of(api.title() + "Request", api.title() + "Response")) {
                codecs.add(Codec.of(name, APACHE_WIRE + name + "Data"));
            }
        }
        for (String name : List.of("ConsumerProtocolAssignment", "ConsumerProtocolSubscription")) {
            codecs.add(Codec.of(name, APACHE_WIRE + name));
        }
        for (String name : List.of("GroupMetadataKey", "GroupMetadataValue", "OffsetCommitKey", "OffsetCommitValue")) {
            codecs.add(Codec.of(name, APACHE_STORED + name));
        }
        for (String name : List.of("TransactionLogKey", "TransactionLogValue")) {
            codecs.add(Codec.of(name, "org.apache.kafka.coordinator.transaction.generated." + name));
        }
        return codecs;
    }

    @ParameterizedTest
    @MethodSource("codecs")
    void hasApachesHighestVersion(Codec codec) throws ReflectiveOperationException {
        assertThat(codec.ours().getField("MAX_VERSION").getInt(null))
                .isEqualTo(codec.apacheVersion("HIGHEST_SUPPORTED_VERSION"));
    }

    @ParameterizedTest
    @MethodSource("codecs")
    void readsTheSameFieldsAndWritesTheSameBytes(Codec codec) throws Throwable {
        for (Sample sample : samples(codec, SEEDS)) {
            byte[] bytes = sample.bytes(false);
            Message ours = sample.read(bytes);
            MessageFields.assertSame(sample.toString(), ours, sample.message(false));
            assertThat(Messages.toBytes(ours, sample.version()))
                    .as("%s", sample)
                    .isEqualTo(bytes);
        }
    }

    @ParameterizedTest
    @MethodSource("codecs")
    void skipsUnknownTaggedFields(Codec codec) throws Throwable {
        for (Sample sample : samples(codec, 5)) {
            ByteBuf bytes = Unpooled.wrappedBuffer(sample.bytes(true));
            Message ours = codec.read(bytes, sample.version());
            assertThat(bytes.readableBytes()).as("bytes left of %s", sample).isZero();
            // An unknown tag makes an otherwise default tagged struct present, so the bytes may differ.
            MessageFields.assertSame(sample.toString(), ours, sample.message(false));
        }
    }

    @ParameterizedTest
    @MethodSource("codecs")
    void refusesATruncatedMessage(Codec codec) throws Throwable {
        Random random = new Random(1);
        for (Sample sample : samples(codec, 3)) {
            byte[] bytes = sample.bytes(true);
            for (int length = bytes.length - 1; length >= 0; length -= 1 + random.nextInt(1 + bytes.length / 8)) {
                byte[] truncated = Arrays.copyOf(bytes, length);
                assertThatThrownBy(() -> sample.read(truncated), "%s cut to %d bytes", sample, length)
                        .isInstanceOf(MalformedMessageException.class);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("codecs")
    void refusesGarbledBytesOrReadsAMessageThatCanBeWritten(Codec codec) throws Throwable {
        Random random = new Random(2);
        for (Sample sample : samples(codec, SEEDS)) {
            byte[] bytes = sample.bytes(true);
            // The damage adds up from one round to the next.
            for (int round = 0; round < 4 && bytes.length > 0; round++) {
                bytes[random.nextInt(bytes.length)] = (byte) (random.nextBoolean() ? -1 : random.nextInt());
                Message read;
                try {
                    read = sample.read(bytes);
                } catch (MalformedMessageException refused) {
                    continue;
                }
                byte[] written = Messages.toBytes(read, sample.version());
                assertThat(Messages.toBytes(sample.read(written), sample.version()))
                        .as("%s", sample)
                        .isEqualTo(written);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void requestHeadersAreApaches(ApiKey api) {
        for (short version = 0; version <= api.maxVersion(); version++) {
            for (String clientId : Arrays.asList(null, "", "clienté")) {
                short headerVersion = ApiKeys.forId(api.id()).requestHeaderVersion(version);
                RequestHeaderData apaches = new RequestHeaderData()
                        .setRequestApiKey((short) api.id())
                        .setRequestApiVersion(version)
                        .setCorrelationId(-7)
                        .setClientId(clientId);
                byte[] bytes = apacheBytes(apaches, headerVersion);
                RequestHeader ours = new RequestHeader(api, version, -7, clientId);
                assertThat(Messages.toBytes((out, unused) -> ours.write(out), 0))
                        .isEqualTo(bytes);

                if (headerVersion >= 2) {
                    apaches.unknownTaggedFields().add(new RawTaggedField(9, new byte[3]));
                }
                ByteBuf in = Unpooled.wrappedBuffer(apacheBytes(apaches, headerVersion));
                assertThat(RequestHeader.read(new WireReader(in)))
                        .isEqualTo(headerVersion == 0 ? new RequestHeader(api, version, -7, null) : ours);
                assertThat(in.readableBytes()).isZero();
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void responseHeadersAreApaches(ApiKey api) {
        for (short version = 0; version <= api.maxVersion(); version++) {
            short headerVersion = ApiKeys.forId(api.id()).responseHeaderVersion(version);
            ResponseHeaderData apaches = new ResponseHeaderData().setCorrelationId(41);
            RequestHeader ours = new RequestHeader(api, version, 41, "client");
            assertThat(Messages.toBytes((out, unused) -> ours.writeResponseHeader(out), 0))
                    .isEqualTo(apacheBytes(apaches, headerVersion));

            if (headerVersion >= 1) {
                apaches.unknownTaggedFields().add(new RawTaggedField(9, new byte[3]));
            }
            ByteBuf in = Unpooled.wrappedBuffer(apacheBytes(apaches, headerVersion));
            ours.readResponseHeader(new WireReader(in));
            assertThat(in.readableBytes()).isZero();
        }
    }

    @Test
    void apisHaveApachesKeys() {
        assertThat(ApiKey.values())
                .allSatisfy(api -> assertThat(ApiKeys.forId(api.id()).name).isEqualTo(api.title()));
    }

    @Test
    void errorsHaveApachesCodesAndAreRetriableAlike() {
        assertThat(ErrorCode.values()).allSatisfy(error -> {
            Errors apaches = Errors.forCode((short) error.code());
            assertThat(error.name()).isEqualTo(apaches.name());
            assertThat(error.isRetriable()).isEqualTo(apaches.exception() instanceof RetriableException);
            assertThat(ErrorCode.forCode(error.code())).isSameAs(error);
        });
    }

    private static List<Sample> samples(Codec codec, int seeds) throws ReflectiveOperationException {
        List<Sample> samples = new ArrayList<>();
        int last = codec.apacheVersion("HIGHEST_SUPPORTED_VERSION");
        for (int version = codec.apacheVersion("LOWEST_SUPPORTED_VERSION"); version <= last; version++) {
            // Neighbouring seeds begin with nearly the same draws.
            for (long seed : new Random(version).longs(seeds).toArray()) {
                samples.add(new Sample(codec, version, seed));
            }
        }
        return samples;
    }

    private static byte[] apacheBytes(org.apache.kafka.common.protocol.Message message, int version) {
        return Utils.toArray(MessageUtil.toByteBuffer(message, (short) version));
    }
}

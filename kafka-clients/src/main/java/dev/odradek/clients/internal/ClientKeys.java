package dev.odradek.clients.internal;

import dev.odradek.clients.CommonClientConfigs;
import dev.odradek.common.config.SaslConfigs;
import dev.odradek.config.KerberosKeys;
import dev.odradek.config.OAuthKeys;
import dev.odradek.config.SaslKeys;
import dev.odradek.config.Setting;
import dev.odradek.config.SettingTable;
import dev.odradek.config.TlsKeys;
import dev.odradek.network.HostPort;
import dev.odradek.protocol.WireWriter;
import java.util.Arrays;
import java.util.List;

/** The settings that the clients share. */
public final class ClientKeys {
    private static final SettingTable EVERY_CLIENT = new SettingTable();
    private static final SettingTable SOME_CLIENTS = new SettingTable();

    static final Setting<List<String>> BOOTSTRAP_SERVERS = EVERY_CLIENT
            .ofList(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG)
            .required()
            .checkedBy("HOST:PORT, at least one", ClientKeys::checkAddresses)
            .help("Some brokers as HOST:PORT, separated by commas. The client learns of the others from them.");
    static final Setting<String> CLIENT_ID = EVERY_CLIENT
            .ofString(CommonClientConfigs.CLIENT_ID_CONFIG)
            .allowing("at most 32767 bytes", WireWriter::fits)
            .help("The name under which brokers see this client. By default one is made up.");
    public static final Setting<Integer> REQUEST_TIMEOUT_MS = EVERY_CLIENT
            .ofInt(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG)
            .byDefault(30_000)
            .atLeast(1)
            .help("How long to wait for one answer before closing the connection and trying again.");
    static final Setting<Long> RETRY_BACKOFF_MS = EVERY_CLIENT
            .ofLong(CommonClientConfigs.RETRY_BACKOFF_MS_CONFIG)
            .byDefault(100L)
            .atLeast(0)
            .help("The pause after a first failure. It doubles with each further one.");
    static final Setting<Long> RETRY_BACKOFF_MAX_MS = EVERY_CLIENT
            .ofLong(CommonClientConfigs.RETRY_BACKOFF_MAX_MS_CONFIG)
            .byDefault(1000L)
            .atLeast(0)
            .help("The longest pause between two tries.");
    static final Setting<Integer> SETUP_TIMEOUT_MS = EVERY_CLIENT
            .ofInt(CommonClientConfigs.SOCKET_CONNECTION_SETUP_TIMEOUT_MS_CONFIG)
            .byDefault(10_000)
            .atLeast(1)
            .help("How long to wait for a connection to open.");
    static final Setting<Integer> SEND_BUFFER_BYTES = EVERY_CLIENT
            .ofInt(CommonClientConfigs.SEND_BUFFER_CONFIG)
            .byDefault(-1)
            .atLeast(-1)
            .help("The size of a socket's send buffer, or -1 to let the kernel tune it.");
    static final Setting<Integer> RECEIVE_BUFFER_BYTES = EVERY_CLIENT
            .like(CommonClientConfigs.RECEIVE_BUFFER_CONFIG, SEND_BUFFER_BYTES)
            .help("The size of a socket's receive buffer, or -1 to let the kernel tune it.");
    static final Setting<String> SECURITY_PROTOCOL = EVERY_CLIENT
            .ofString(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG)
            .byDefault("PLAINTEXT")
            .oneOf("PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL")
            .help("How connections are protected.");

    public static final Setting<Integer> DEFAULT_API_TIMEOUT_MS = SOME_CLIENTS
            .ofInt(CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG)
            .byDefault(60_000)
            .atLeast(0)
            .help("How long a call may take, retries included, unless it is given a timeout of its own.");
    public static final Setting<Long> METADATA_MAX_AGE_MS = SOME_CLIENTS
            .ofLong(CommonClientConfigs.METADATA_MAX_AGE_CONFIG)
            .byDefault(300_000L)
            .atLeast(0)
            .help("How often to look for new partitions and topics while nothing fails.");

    static {
        TlsKeys.TABLE.all().forEach(EVERY_CLIENT::add);
        SaslKeys.TABLE.all().forEach(EVERY_CLIENT::add);
        EVERY_CLIENT.ofString(SaslConfigs.SASL_MECHANISM).byDefault("GSSAPI").help("What to log in by.");
        OAuthKeys.TABLE.all().forEach(EVERY_CLIENT::add);
        KerberosKeys.TABLE.all().forEach(EVERY_CLIENT::add);
    }

    private ClientKeys() {}

    /** A table with the settings of every client and with {@code more}, to which a client adds its own. */
    public static SettingTable tableWith(Setting<?>... more) {
        SettingTable table = new SettingTable();
        EVERY_CLIENT.all().forEach(table::add);
        Arrays.asList(more).forEach(table::add);
        return table;
    }

    /** Passes over a listener name in front, as in {@code PLAINTEXT://localhost:9092}. */
    public static HostPort address(String text) {
        int scheme = text.indexOf("://");
        return HostPort.parse(scheme < 0 ? text : text.substring(scheme + "://".length()));
    }

    private static List<String> checkAddresses(List<String> addresses) {
        if (addresses.isEmpty()) {
            throw new IllegalArgumentException("expected HOST:PORT, such as localhost:9092");
        }
        addresses.forEach(ClientKeys::address);
        return addresses;
    }
}

package dev.odradek.providers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kerby.kerberos.kerb.KrbException;
import org.apache.kerby.kerberos.kerb.server.KdcConfigKey;
import org.apache.kerby.kerberos.kerb.server.SimpleKdcServer;

/** Apache Kerby's KDC on loopback. It becomes this JVM's KDC, so only one may run at a time. */
public final class Kdc implements AutoCloseable {
    public static final String REALM = "ODRADEK.TEST";

    private static final String KRB5_CONF = """
            [libdefaults]
              default_realm = %1$s
              dns_lookup_kdc = false
              dns_lookup_realm = false
              dns_uri_lookup = false
              dns_canonicalize_hostname = false
              rdns = false
              qualify_shortname = ""
              udp_preference_limit = 1
            [realms]
              %1$s = {
                kdc = 127.0.0.1:%2$d
              }
            """;

    private final Path folder;
    private final SimpleKdcServer server;

    public Kdc(Path folder) {
        this.folder = folder;
        try {
            server = new SimpleKdcServer();
            server.setWorkDir(folder.toFile());
            server.setKdcRealm(REALM);
            server.setKdcHost("127.0.0.1");
            server.setAllowUdp(false);
            server.setKdcTcpPort(freePort());
            server.getKdcConfig().setBoolean(KdcConfigKey.PREAUTH_REQUIRED, false);
            server.init();
            server.start();
            Files.writeString(krb5Conf(), KRB5_CONF.formatted(REALM, server.getKdcTcpPort()));
        } catch (KrbException | IOException e) {
            throw new IllegalStateException(e);
        }
        System.setProperty("java.security.krb5.conf", krb5Conf().toString());
    }

    private static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Path krb5Conf() {
        return folder.resolve("loopback-krb5.conf");
    }

    /** Gives the principal new keys, so that its older keytabs are wrong. */
    public Path newKeytab(String name) {
        try {
            Path keytab = Files.createTempDirectory(folder, "keys").resolve("keytab");
            if (server.getKadmin().getPrincipal(name + "@" + REALM) != null) {
                server.deletePrincipal(name + "@" + REALM);
            }
            server.createPrincipal(name + "@" + REALM);
            server.exportPrincipal(name + "@" + REALM, keytab.toFile());
            return keytab;
        } catch (KrbException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    /** What kinit would leave behind for a new principal. */
    public Path newTicketCache(String name) {
        try {
            Path keytab = newKeytab(name);
            Path cache = keytab.resolveSibling("tickets");
            var client = server.getKrbClient();
            client.storeTicket(client.requestTgt(name + "@" + REALM, keytab.toFile()), cache.toFile());
            return cache;
        } catch (KrbException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A value for sasl.jaas.config. */
    public static String jaasEntry(String name, Path keytab) {
        return jaasEntry(
                "useKeyTab=true storeKey=true keyTab=\"%s\" principal=\"%s@%s\"".formatted(keytab, name, REALM));
    }

    public static String jaasEntry(String options) {
        return "com.sun.security.auth.module.Krb5LoginModule required refreshKrb5Config=true " + options + ";";
    }

    @Override
    public void close() {
        try {
            server.stop();
        } catch (KrbException e) {
            throw new IllegalStateException(e);
        }
    }
}

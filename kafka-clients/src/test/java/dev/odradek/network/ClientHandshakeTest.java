package dev.odradek.network;

import static dev.odradek.certificates.StoreFormat.PEM;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.certificates.Authority;
import dev.odradek.config.Settings;
import dev.odradek.config.TlsKeys;
import dev.odradek.security.tls.TlsContext;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.ssl.ClientAuth;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClientHandshakeTest {
    @ParameterizedTest
    @CsvSource({
        "'', '', TLSv1.3",
        "'', '', TLSv1.2",
        "SunJSSE, '', TLSv1.3",
        "'', SunJSSE, TLSv1.3",
        "SunJSSE, SunJSSE, TLSv1.3",
        "SunJSSE, SunJSSE, TLSv1.2"
    })
    void aBrokerThatStopsDuringTheHandshakeIsWorthAnotherTry(
            String brokerEngine, String clientEngine, String version, @TempDir Path folder) {
        Authority authority = new Authority(folder, "authority");
        Map<String, String> keys = authority.issue("CN=broker", "host").keySettings(PEM);
        TlsContext incoming = TlsContext.forServer(settings(keys, brokerEngine, version), ClientAuth.NONE);
        TlsContext outgoing = TlsContext.forClient(settings(authority.trustSettings(PEM), clientEngine, version));

        List<Throwable> failures = new ArrayList<>();
        for (int flights = 0; flights < 4; flights++) {
            EmbeddedChannel broker = new EmbeddedChannel();
            EmbeddedChannel client = new EmbeddedChannel();
            broker.pipeline().addLast(incoming.serverSide(Transport.BUFFERS, 0));
            ClientHandshake.start(client.pipeline(), outgoing, new HostPort("host", 1), 0);
            client.pipeline().addLast(new ChannelInboundHandlerAdapter() {
                @Override
                public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
                    failures.add(cause);
                }
            });
            for (int flight = 0; flight < flights; flight++) {
                deliver(flight % 2 == 0 ? client : broker, flight % 2 == 0 ? broker : client);
            }
            broker.pipeline().close();
            deliver(broker, client);
            client.writeAndFlush(Unpooled.wrappedBuffer(new byte[1]), client.voidPromise());
            client.finishAndReleaseAll();
            broker.finishAndReleaseAll();
        }

        assertThat(failures).isNotEmpty().hasOnlyElementsOfType(IOException.class);
    }

    private static Settings settings(Map<String, String> stores, String engine, String version) {
        Map<String, String> all = new HashMap<>(stores);
        all.put("ssl.provider", engine);
        all.put("ssl.enabled.protocols", version);
        return TlsKeys.TABLE.parse(all);
    }

    private static void deliver(EmbeddedChannel from, EmbeddedChannel to) {
        while (to.isOpen() && !from.outboundMessages().isEmpty()) {
            to.writeInbound(new Object[] {from.readOutbound()});
        }
    }
}

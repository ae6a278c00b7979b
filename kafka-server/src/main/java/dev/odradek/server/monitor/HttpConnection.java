package dev.odradek.server.monitor;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import java.util.Map;
import java.util.TreeSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers a connection's first request, and closes it. Netty's codec bounds the request line and the headers. */
final class HttpConnection extends SimpleChannelInboundHandler<Object> {
    private static final Logger LOG = LoggerFactory.getLogger(HttpConnection.class);

    private final Channel channel;
    private final Map<String, HttpEndpoint.Route> routesByPath;
    private boolean asked;

    private HttpConnection(Channel channel, Map<String, HttpEndpoint.Route> routesByPath) {
        this.channel = channel;
        this.routesByPath = routesByPath;
    }

    static void serve(Channel channel, Map<String, HttpEndpoint.Route> routesByPath) {
        channel.pipeline().addLast(new HttpServerCodec(), new HttpConnection(channel, routesByPath));
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, Object message) {
        if (asked || !(message instanceof HttpRequest request)) {
            return;
        }
        asked = true;
        channel.config().setAutoRead(false);
        HttpEndpoint.Route route = routesByPath.get(request.uri().replaceFirst("/?(\\?.*)?$", ""));
        if (request.decoderResult().isFailure()) {
            send(Page.text(400, "This port speaks HTTP/1.1, without TLS."));
        } else if (route == null) {
            send(Page.text(404, "The pages are:\n" + String.join("\n", new TreeSet<>(routesByPath.keySet()))));
        } else if (!request.method().equals(HttpMethod.GET) && !request.method().equals(HttpMethod.HEAD)) {
            send(Page.text(405, "Use GET."));
        } else {
            route.clients().admit(channel);
            route.thread().execute(() -> answer(route));
        }
    }

    /** A client that has had to make way costs no work, so the thread's queue empties as fast as it fills. */
    private void answer(HttpEndpoint.Route route) {
        if (!channel.isOpen()) {
            return;
        }
        try {
            send(route.page().get());
        } catch (RuntimeException e) {
            LOG.warn("Could not make a page of the metrics endpoint", e);
            send(Page.text(500, "The broker's log has the cause."));
        }
    }

    private void send(Page page) {
        int sizeBytes = page.parts().stream().mapToInt(ByteBufUtil::utf8Bytes).sum();
        ByteBuf body = channel.alloc().directBuffer(sizeBytes);
        page.parts().forEach(part -> ByteBufUtil.reserveAndWriteUtf8(body, part, ByteBufUtil.utf8Bytes(part)));
        FullHttpResponse response =
                new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(page.status()), body);
        response.headers()
                .set(HttpHeaderNames.CONTENT_TYPE, page.contentType())
                .set(HttpHeaderNames.CONTENT_LENGTH, sizeBytes)
                .set(HttpHeaderNames.ALLOW, "GET, HEAD")
                .set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE);
        channel.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        LOG.debug("Closing the HTTP connection of {}", channel.remoteAddress(), cause);
        channel.close();
    }
}

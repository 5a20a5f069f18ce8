import { useContext, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { Tooltip, useSize } from '../components/common.tsx';
import { Icon } from '../components/icon.tsx';
import { useEventLink } from '../session.ts';
import { PaletteContext } from '../theme.ts';
import { drawLabels } from './labels.ts';
import { computeGridStep } from './layers/ground.ts';
import { LAYERS } from './layers/index.ts';
import { computeExtent, createProjection, type Point } from './projection.ts';
import { getAgentPosition, type MapMarker, type Scene } from './scene.ts';

const MAX_ZOOM = 32;
/** A pointer that moves further than this many pixels while it is down drags, and does not click. */
const DRAG_THRESHOLD = 4;
/** A map with at least this aspect ratio is laid out as a strip. */
const STRIP_ASPECT_RATIO = 2;
/** With `startsZoomed`, a strip's initial zoom makes it at least this many pixels high. */
const MIN_STRIP_HEIGHT = 150;

export function WorldMap({ startsZoomed, ...scene }: Scene & { startsZoomed?: boolean }) {
  const { replay, frame, known, other, target, floors, matchesFilter, thumbnail } = scene;
  const palette = useContext(PaletteContext);
  const getEventLink = useEventLink(replay.start.episode);
  const [containerRef, size] = useSize<HTMLDivElement>();
  const canvas = useRef<HTMLCanvasElement>(null);
  const findMarkerAt = useRef<(x: number, y: number) => MapMarker | undefined>(undefined);
  const drag = useRef<{ x: number; y: number; centre: Point; hasMoved?: boolean }>(undefined);
  /** Without a `centre`, the view follows the agent. */
  const [{ centre, ...camera }, setCamera] = useState<{ zoom?: number; centre?: Point }>({});
  const [hovered, setHovered] = useState<MapMarker>();
  const extent = useMemo(() => computeExtent(scene), [replay, known, other]);
  const aspectRatio = (extent.max.x - extent.min.x) / (extent.max.z - extent.min.z);
  const isStrip = aspectRatio >= STRIP_ASPECT_RATIO;
  const stripZoom = 2 ** Math.max(Math.ceil(Math.log2((MIN_STRIP_HEIGHT * aspectRatio) / size.width)), 0);
  const zoom = camera.zoom ?? (startsZoomed && isStrip ? Math.min(stripZoom, MAX_ZOOM) : 1);
  const projection = createProjection(extent, size, zoom, centre ?? getAgentPosition(replay, frame));

  useLayoutEffect(() => {
    if (size.width === 0 || size.height === 0) return;
    const ctx = canvas.current!.getContext('2d')!;
    ctx.reset();
    ctx.scale(devicePixelRatio, devicePixelRatio);
    const surface = { ctx, palette, ...projection };
    const markers = LAYERS.flatMap((layer) => layer.draw(surface, scene));
    if (thumbnail) return;
    const findLabelled = drawLabels(surface, scene, markers);
    findMarkerAt.current = (left, top) =>
      markers.findLast(({ x, y, radius }) => Math.hypot(x - left, y - top) <= radius + 3) ??
      findLabelled(left, top);
  }, [replay, frame, known, other, target?.x, target?.z, floors, matchesFilter, size, zoom, centre, palette]);

  const findMarker = ({ offsetX, offsetY }: MouseEvent) => findMarkerAt.current?.(offsetX, offsetY);
  const pointerHandlers = {
    onPointerDown: ({ clientX, clientY }: PointerEvent) =>
      (drag.current = { x: clientX, y: clientY, centre: projection.centre }),
    onPointerMove(event: PointerEvent) {
      const start = drag.current;
      if (!start || event.buttons !== 1 || zoom === 1) return setHovered(findMarker(event));
      const [deltaX, deltaY] = [event.clientX - start.x, event.clientY - start.y];
      if (!(start.hasMoved ||= Math.hypot(deltaX, deltaY) > DRAG_THRESHOLD)) return;
      setHovered(undefined);
      setCamera({
        zoom,
        centre: {
          x: start.centre.x - deltaX / projection.scale,
          z: start.centre.z - deltaY / projection.scale,
        },
      });
    },
    onPointerLeave: () => setHovered(undefined),
    onClick(event: MouseEvent) {
      const marker = drag.current?.hasMoved ? undefined : findMarker(event);
      setHovered(marker?.event ? undefined : marker);
      if (marker?.event) location.hash = getEventLink(marker.event);
    },
  };
  const setZoom = (value: number) => setCamera({ zoom: value, centre: value > 1 ? centre : undefined });

  const { isSideView } = replay;
  const step = computeGridStep(projection.scale);
  return (
    <div ref={containerRef} class={`world ${isStrip ? 'strip' : ''} ${zoom > 1 ? 'zoomed' : ''}`}>
      <canvas
        ref={canvas}
        class={hovered?.event ? 'clickable' : ''}
        width={Math.round(size.width * devicePixelRatio)}
        height={Math.round(size.height * devicePixelRatio)}
        role="img"
        aria-label={`${isSideView ? 'Side view' : 'Map'} of episode ${replay.start.episode} at tick ${replay.frames.tick[frame] ?? 0}`}
        {...(!thumbnail && pointerHandlers)}
      />
      {hovered && (
        <Tooltip x={hovered.x} y={hovered.y} size={size} title={`${hovered.name} ${hovered.value ?? ''}`}>
          {hovered.details.map((line) => (
            <div key={line}>{line}</div>
          ))}
        </Tooltip>
      )}
      {!thumbnail && size.width > 0 && (
        <div class="map-tools">
          <button
            class="icon"
            aria-label="Zoom in"
            disabled={zoom >= MAX_ZOOM}
            onClick={() => setZoom(zoom * 2)}
          >
            <Icon name="plus" />
          </button>
          <button class="icon" aria-label="Zoom out" disabled={zoom <= 1} onClick={() => setZoom(zoom / 2)}>
            <Icon name="minus" />
          </button>
          <div class="map-scale">
            <span>{isSideView ? 'side view, +z is down' : '↑ north'}</span>
            <div class="ruler" style={{ width: `${step * projection.scale}px` }}>
              {Number(step.toPrecision(1))}
            </div>
          </div>
        </div>
      )}
    </div>
  );
}

export function MapLegend(scene: Scene) {
  const entries = useMemo(
    () =>
      LAYERS.toReversed().flatMap((layer) =>
        Object.entries(layer.getLegend(scene)).filter(([, text]) => text),
      ),
    [scene.replay, scene.known, scene.other],
  );
  return (
    <div class="legend map-legend">
      {entries.map(([key, text]) => (
        <span key={key}>
          <i class={`key key-${key}`} />
          {text}
        </span>
      ))}
    </div>
  );
}

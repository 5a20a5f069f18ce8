import { useEffect, useState } from 'preact/hooks';
import { buildHref, type Route } from '../route.ts';
import { Icon } from './icon.tsx';

const CONFIRMATION_MS = 1500;

/** The link omits the page's query string, which may hold the bridge's token. */
export function CopyLinkButton({ route }: { route: Route }) {
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    const timer = isCopied ? setTimeout(() => setCopied(false), CONFIRMATION_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isCopied]);
  const copyLink = async () => {
    const url = location.origin + location.pathname + buildHref(route);
    try {
      await navigator.clipboard.writeText(url);
      setCopied(true);
    } catch {
      // Plain HTTP from another machine has no clipboard API.
      prompt('Copy this link:', url);
    }
  };
  const label = isCopied ? 'Link copied' : 'Copy link';
  return (
    <button class="icon" aria-label={label} title={label} onClick={() => void copyLink()}>
      <Icon name={isCopied ? 'check' : 'link'} />
    </button>
  );
}

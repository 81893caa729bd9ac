import { Box, type BoxProps } from '@mantine/core';
import type { Tie } from '../../../shared/domain/report';
import { CONFIDENCE_MEANINGS } from '../findings/EvidenceDrawer';
import { EvidenceList } from '../findings/EvidenceList';

type Props = Pick<BoxProps, 'px'> & { tie: Tie; isOpen?: boolean };

/** What ties two objects together. It opens to the records that show that. */
export const TieItem = ({ tie: { text, confidence, evidence }, isOpen, px = 'md' }: Props) => (
  <Box component="details" data-tie open={isOpen} px={px} py={3}>
    <summary className="message">
      {text}{' '}
      <span className="dimmed" title={CONFIDENCE_MEANINGS[confidence]}>
        ({confidence})
      </span>
    </summary>
    <EvidenceList evidence={evidence} />
  </Box>
);
